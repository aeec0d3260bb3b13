/// @file
/// A baseline that also answers lesson 04. Handouts leave out every folder called `answers`.
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/products/rivals.hpp"

namespace ladder::kit {
namespace {

constexpr int tile_size = 32;

// The kernel in every textbook: one thread for each element, and one shared tile of each operand.
__global__ void __launch_bounds__(tile_size* tile_size)
    textbook_gemm(int64_t m, int64_t n, int64_t k, const double* a, const double* b, double* c) {
  __shared__ double a_tile[tile_size][tile_size];
  __shared__ double b_tile[tile_size][tile_size];
  const int64_t row = int64_t{blockIdx.y} * tile_size + threadIdx.y;
  const int64_t col = int64_t{blockIdx.x} * tile_size + threadIdx.x;
  double sum = 0;
  for (int64_t start = 0; start < k; start += tile_size) {
    const int64_t a_col = start + threadIdx.x;
    const int64_t b_row = start + threadIdx.y;
    a_tile[threadIdx.y][threadIdx.x] = row < m && a_col < k ? a[row * k + a_col] : 0.0;
    b_tile[threadIdx.y][threadIdx.x] = b_row < k && col < n ? b[b_row * n + col] : 0.0;
    __syncthreads();  // No thread reads a tile until all have filled it.
    for (int i = 0; i < tile_size; ++i) sum += a_tile[threadIdx.y][i] * b_tile[i][threadIdx.x];
    __syncthreads();  // No thread refills a tile until all have read it.
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

}  // namespace

void multiply_by_textbook(int64_t m, int64_t n, int64_t k, const double* a, const double* b,
                          double* c) {
  const dim3 grid(ceil_div(n, tile_size), ceil_div(m, tile_size));
  textbook_gemm<<<grid, dim3(tile_size, tile_size)>>>(m, n, k, a, b, c);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace ladder::kit
