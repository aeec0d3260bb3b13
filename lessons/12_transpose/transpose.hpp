/// @file
/// Lesson 12's contract. Every step transposes a matrix: out[col][row] = in[row][col].
///
/// `in` is m × n and `out` is n × m, both row-major. They are on the device, do not overlap, and
/// start on a 32-byte boundary; their later rows need not. m and n are from 1 to 500,000, and there
/// may be more than 2^31 elements. Every element must arrive unchanged. A step may return while its
/// kernel is still running.
#pragma once

#include <cstdint>

/// Step 1: each thread copies one element straight to its place.
void transpose_direct(int64_t m, int64_t n, const float* in, float* out);

/// Step 2: through a tile in shared memory, so that loads and stores are both coalesced.
void transpose_tiled(int64_t m, int64_t n, const float* in, float* out);

/// Step 3: the same, without bank conflicts.
void transpose_conflict_free(int64_t m, int64_t n, const float* in, float* out);

/// Step 4, optional: the same, with at least four elements for each thread.
void transpose_coarsened(int64_t m, int64_t n, const float* in, float* out);

/// Step 5, optional: the same, and a warp stores whole sectors even when m is odd.
void transpose_aligned(int64_t m, int64_t n, const float* in, float* out);
