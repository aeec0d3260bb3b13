#include "../trial.hpp"

__global__ void atomics(const float* in, float* sum) {
  atomicAdd(sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

enum Tree { modulo, strided, sequential };
template <Tree Kind>
__global__ void tree(const float* in, float* sums) {
  __shared__ float part[256];
  unsigned t = threadIdx.x;
  part[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  if (Kind == sequential) {
    for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
      if (t < s) part[t] += part[t + s];
      __syncthreads();
    }
  } else {
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
      if (Kind == modulo && t % (2 * s) == 0) part[t] += part[t + s];
      if (Kind == strided && 2 * s * t < blockDim.x) part[2 * s * t] += part[2 * s * t + s];
      __syncthreads();
    }
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

__global__ void shuffles(const float4* in, float* sum, int n) {
  float mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 v = in[i];
    mine += v.x + v.y + v.z + v.w;
  }
  for (int d = 16; d > 0; d /= 2) mine += __shfl_down_sync(~0u, mine, d);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

int main() {
  const int n = 1 << 25;
  float *in = noise<float>(n), *sums = zeros<float>(n / 256);
  trial("one atomic each", [&] { atomics<<<n / 256, 256>>>(in, sums); });
  trial("tree, modulo", [&] { tree<modulo><<<n / 256, 256>>>(in, sums); });
  trial("tree, strided", [&] { tree<strided><<<n / 256, 256>>>(in, sums); });
  trial("tree, sequential", [&] { tree<sequential><<<n / 256, 256>>>(in, sums); });
  trial("shuffles, 16 blocks", [&] { shuffles<<<16, 256>>>((float4*)in, sums, n / 4); });
  trial("shuffles", [&] { shuffles<<<528, 256>>>((float4*)in, sums, n / 4); });
}
