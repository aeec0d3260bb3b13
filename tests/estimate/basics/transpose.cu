#include "../trial.hpp"

__global__ void direct(const float* in, float* out, int n, bool reads_down) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (reads_down)
    out[y * n + x] = in[x * n + y];
  else
    out[x * n + y] = in[y * n + x];
}

template <int Pad, int Rows>
__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + Pad];
  int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int j = 0; j < 32; j += Rows)
    tile[threadIdx.y + j][x] = in[(top + threadIdx.y + j) * n + left + x];
  __syncthreads();
  for (int j = 0; j < 32; j += Rows)
    out[(left + threadIdx.y + j) * n + top + x] = tile[x][threadIdx.y + j];
}

int main() {
  const int n = 6144;
  float *in = noise<float>(n * n), *out = zeros<float>(n * n);
  const dim3 tiles(n / 32, n / 32);
  trial("strided writes", [&] { direct<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n, false); });
  trial("strided reads", [&] { direct<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n, true); });
  trial("tile, conflicts", [&] { tiled<0, 8><<<tiles, dim3(32, 8)>>>(in, out, n); });
  trial("tile, padded, 1024 threads", [&] { tiled<1, 32><<<tiles, dim3(32, 32)>>>(in, out, n); });
  trial("tile, padded", [&] { tiled<1, 8><<<tiles, dim3(32, 8)>>>(in, out, n); });
}
