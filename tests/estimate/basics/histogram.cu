#include "../trial.hpp"

__global__ void global_bins(const unsigned char* in, unsigned* bins) {
  atomicAdd(&bins[in[blockIdx.x * blockDim.x + threadIdx.x]], 1);
}

__global__ void private_bins(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned mine[256];
  mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&mine[in[i]], 1);
  __syncthreads();
  if (mine[threadIdx.x] > 0) atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

int main() {
  const int n = 1 << 26;
  auto* even = filled<unsigned char>(n, [](size_t i) { return mix(i); });
  auto* same = zeros<unsigned char>(n);
  auto* bins = zeros<unsigned>(256);
  trial("global, even", [&] { global_bins<<<n / 256, 256>>>(even, bins); });
  trial("global, one bin", [&] { global_bins<<<n / 256, 256>>>(same, bins); });
  trial("private, an element each", [&] { private_bins<<<n / 256, 256>>>(even, bins, n); });
  trial("private, even", [&] { private_bins<<<1056, 256>>>(even, bins, n); });
  trial("private, one bin", [&] { private_bins<<<1056, 256>>>(same, bins, n); });
}
