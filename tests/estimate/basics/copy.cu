#include "../trial.hpp"

template <class T>
__global__ void copy(const T* in, T* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i];
}

__global__ void gather(const float* in, const int* from, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[from[i]];
}

__global__ void runs(const float* in, float* out, int each) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * each;
  for (int i = first; i < first + each; ++i) out[i] = in[i];
}

int main() {
  const int n = 1 << 25;
  float *in = noise<float>(n), *out = zeros<float>(n);
  int* from = filled<int>(n, [](size_t i) { return mix(i) % n; });
  trial("bytes", [&] { copy<<<n / 64, 256>>>((char*)in, (char*)out, 4 * n); });
  trial("floats, blocks of 32", [&] { copy<<<n / 32, 32>>>(in, out, n); });
  trial("floats, 33 blocks", [&] { copy<<<33, 256>>>(in, out, n); });
  trial("floats", [&] { copy<<<n / 256, 256>>>(in, out, n); });
  trial("four floats", [&] { copy<<<n / 1024, 256>>>((float4*)in, (float4*)out, n / 4); });
  trial("a run for each thread", [&] { runs<<<n / 256 / 64, 256>>>(in, out, 64); });
  trial("gather", [&] { gather<<<n / 256, 256>>>(in, from, out); });
}
