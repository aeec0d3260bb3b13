// Lanes that take different paths. Each comment gives the loads that a warp makes on the next line.
#include "../support.cuh"

__device__ float fetch(const float* in, int i) {
  // requests 3, sectors 8
  return in[i];
}

__global__ void diverge(const float* in, const float2* points, float* out) {
  const int lane = threadIdx.x;
  float sum = 0;
  for (int i = 0; i < 2; ++i) {
    // requests 2, sectors 8
    if (lane % 2 == i) sum += in[lane];
  }
  // requests 4, sectors 10
  for (int i = 0; i <= lane / 8; ++i) sum += in[lane];
  sum += lane < 16 ? fetch(in, lane) : 2 * fetch(in, lane);
  sum += fetch(in, lane);
  for (int i = 0; i < 3; ++i) {
    if (lane >= 8 && i == 1) continue;
    // requests 3, sectors 9
    sum += __ldg(in + lane);
  }
  // requests 1, sectors 8
  const float2 point = points[lane];
  // requests 2000, sectors 8000
  for (int i = 0; i < 2000; ++i) sum += in[lane];
  out[lane] = sum + point.x;
}

int main() {
  Array<float> in(32, 1), out(32);
  diverge<<<1, 32>>>(in.data(), Array<float2>(32, float2{}).data(), out.data());
}
