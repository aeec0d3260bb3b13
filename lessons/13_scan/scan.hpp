/// @file
/// Lesson 13's contract. `in` holds n counts, whose total fits in an `unsigned`. Their *exclusive
/// scan* is out[i] = in[0] + ... + in[i - 1], so out[0] is 0.
///
/// n is from 1 to 2^32 - 1. All arrays are on the device, do not overlap, and start on a 16-byte
/// boundary. Outputs and the workspace start with garbage in them. A step may return while its
/// kernels are still running.
#pragma once

#include <cstdint>

/// The length of the pieces that step 2 scans.
constexpr int segment_size = 256;

/// How many elements `workspace` has. It is yours to use, so that no step need allocate.
constexpr int64_t workspace_size(int64_t n) { return n / 16 + 1024; }

/// Step 1: `*total` becomes the sum of all the counts.
void sum_array(int64_t n, const unsigned* in, unsigned* total);

/// Step 2: the exclusive scan of each segment on its own, so that out[0], out[256], ... are all 0.
/// The last segment may be short.
void scan_segments(int64_t n, const unsigned* in, unsigned* out);

/// Step 3: the exclusive scan of the whole array.
void scan_array(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace);

/// Step 4, optional: the same, with many elements for each thread and 16-byte loads.
void scan_coarsened(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace);

/// Step 5, optional: the same, reading `in` only once.
void scan_one_pass(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace);
