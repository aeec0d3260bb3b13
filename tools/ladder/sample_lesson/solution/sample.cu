// Multiply each row of a matrix by its own factor. sample.hpp says what each step must do.

#include "sample.hpp"

#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

constexpr int block_size = 256;

// ---- Step 1: a thread for each row ----

__global__ void by_row_kernel(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  // STEP 1: Scale this thread's row.
  const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= m) return;
  for (int64_t col = 0; col < n; ++col) b[row * n + col] = d[row] * a[row * n + col];
  // END STEP
}

void scale_by_row(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  // STEP 1: Launch a thread for each row.
  by_row_kernel<<<ceil_div(m, block_size), block_size>>>(m, n, d, a, b);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}

// ---- Step 2: a thread for each column ----

__global__ void by_column_kernel(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  // STEP 2: Scale this thread's column.
  const int64_t col = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (col >= n) return;
  for (int64_t row = 0; row < m; ++row) b[row * n + col] = d[row] * a[row * n + col];
  // END STEP
}

void scale_by_column(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  // STEP 2: Launch a thread for each column.
  by_column_kernel<<<ceil_div(n, block_size), block_size>>>(m, n, d, a, b);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}

// ---- Step 3: a thread for each element ----

__global__ void by_element_kernel(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  // STEP 3: Scale this thread's element.
  const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < m * n) b[i] = d[i / n] * a[i];
  // END STEP
}

void scale_by_element(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  // STEP 3: Launch a thread for each element.
  by_element_kernel<<<ceil_div(m * n, block_size), block_size>>>(m, n, d, a, b);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}
