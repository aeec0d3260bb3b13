/// @file
/// Lesson 14's contract. Every step sets counts[b] to the number of `values` that equal b, for each
/// b from 0 to bins - 1. A value may be any int, and one that is no bin's number is not counted.
///
/// There are n values, from 0 to 2^32 - 1 of them, and `bins` is from 1 to 2^18. Both arrays are on
/// the device, and start on a 16-byte boundary. `counts` starts with garbage in it, and every count
/// must be exact. A step may return while its kernel is still running.
#pragma once

#include <cstdint>

/// Step 1: one thread for each value, which adds straight to `counts`.
void histogram_atomic(int64_t n, int bins, const int* values, unsigned* counts);

/// Step 2: each block counts in shared memory first. In this step `bins` is at most 8,192.
void histogram_private(int64_t n, int bins, const int* values, unsigned* counts);

/// Step 3: any number of bins, and no queue in global memory when most values fall in one of them.
void histogram_many_bins(int64_t n, int bins, const int* values, unsigned* counts);

/// Step 4, optional: the same, with the values loaded 16 bytes at a time.
void histogram_vectorized(int64_t n, int bins, const int* values, unsigned* counts);
