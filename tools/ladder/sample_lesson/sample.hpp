/// @file
/// The contract. Every step multiplies each row of A by its own factor: B[i][j] = d[i] * A[i][j].
///
/// A and B are m × n and row-major, and d has m elements. All are on the device. m and n are at
/// least 1, and B starts with garbage in it. A step may return while its kernel is still running.
#pragma once

#include <cstdint>

/// Step 1: one thread for each row.
void scale_by_row(int64_t m, int64_t n, const float* d, const float* a, float* b);

/// Step 2: one thread for each column.
void scale_by_column(int64_t m, int64_t n, const float* d, const float* a, float* b);

/// Step 3: one thread for each element.
void scale_by_element(int64_t m, int64_t n, const float* d, const float* a, float* b);
