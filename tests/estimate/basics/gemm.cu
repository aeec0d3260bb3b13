#include "../trial.hpp"

template <bool Coalesced>
__global__ void naive(const double* a, const double* b, double* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int row = Coalesced ? y : x, col = Coalesced ? x : y;
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

// A block computes Rows x Cols of C, and each thread Down x Across of that.
template <int Rows, int Cols, int Depth, int Down, int Across>
__global__ void tiled(const double* a, const double* b, double* c, int n) {
  constexpr int wide = Cols / Across, high = Rows / Down;
  __shared__ double a_tile[Rows][Depth], b_tile[Depth][Cols];
  int x = threadIdx.x % wide, y = threadIdx.x / wide, top = blockIdx.y * Rows,
      left = blockIdx.x * Cols;
  double sums[Down][Across] = {};
  for (int done = 0; done < n; done += Depth) {
    for (int i = threadIdx.x; i < Rows * Depth; i += wide * high)
      a_tile[i / Depth][i % Depth] = a[(top + i / Depth) * n + done + i % Depth];
    for (int i = threadIdx.x; i < Depth * Cols; i += wide * high)
      b_tile[i / Cols][i % Cols] = b[(done + i / Cols) * n + left + i % Cols];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Depth; ++k)
#pragma unroll
      for (int i = 0; i < Down; ++i)
#pragma unroll
        for (int j = 0; j < Across; ++j)
          sums[i][j] += a_tile[y + i * high][k] * b_tile[k][x + j * wide];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < Down; ++i)
#pragma unroll
    for (int j = 0; j < Across; ++j) c[(top + y + i * high) * n + left + x + j * wide] = sums[i][j];
}

int main() {
  const int n = 2048;
  double *a = noise<double>(n * n), *b = noise<double>(n * n), *c = zeros<double>(n * n);
  trial("naive, uncoalesced",
        [&] { naive<false><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(a, b, c, n); });
  trial("naive", [&] { naive<true><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(a, b, c, n); });
  trial("tile 8", [&] { tiled<8, 8, 8, 1, 1><<<dim3(n / 8, n / 8), 64>>>(a, b, c, n); });
  trial("tile 32", [&] { tiled<32, 32, 32, 1, 1><<<dim3(n / 32, n / 32), 1024>>>(a, b, c, n); });
  trial("2x2 each", [&] { tiled<32, 32, 16, 2, 2><<<dim3(n / 32, n / 32), 256>>>(a, b, c, n); });
  trial("4x4 each", [&] { tiled<64, 64, 16, 4, 4><<<dim3(n / 64, n / 64), 256>>>(a, b, c, n); });
  trial("8x8 each", [&] { tiled<128, 128, 8, 8, 8><<<dim3(n / 128, n / 128), 256>>>(a, b, c, n); });
  trial("16x16 each, spills",
        [&] { tiled<256, 128, 8, 16, 16><<<dim3(n / 128, n / 256), 128>>>(a, b, c, n); });
}
