// A program as people write them: no includes to speak of, macros with short names, split angle
// brackets, and host variables that shadow the built-in ones.
#include "cuda.h"
#include "device_launch_parameters.h"
#include "math_functions.h"

#include <cublas_v2.h>
#include <curand.h>
#include <curand_kernel.h>

#include <algorithm>
#include <cassert>
#include <iostream>

#define m 3
#define n 5
#define N 4
#define K 2
#define MIN(a, b) ((a) < (b) ? (a) : (b))

using namespace std;

__global__ void scale(float* values, const float* unused) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m * n) values[i] = max(min(values[i], 1.0f), 0.0f) * K + __expf(0) - rsqrtf(1);
  float sine, cosine;
  sincospif(0.5f, &sine, &cosine);
  assert(sine == 1 && normcdff(0) == 0.5f && __sad(-2, 3, 1) == 6 && __float2uint_rn(2.5f) == 2);
  assert(__byte_perm(0x33221100, 0x77665544, 0x0527) == 0x00552277);
  assert(__funnelshift_l(1U << 31, 1, 33) == 3 && __funnelshift_r(4, 1, 1) == 0x80000002);
  if (i == 0) printf("%s from thread %d\n", "hello", i);
}

int main() {
  cudaDeviceProp properties;
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess || properties.warpSize != 32) exit(1);
  int device = -1;
  cudaChooseDevice(&device, &properties);
  if (cudaSetDevice(device) || cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 22)) exit(1);
  if (cudaSetDevice(1000) == cudaSuccess) exit(1);
  cudaGetLastError();

  float *a = (float*)malloc(m * n * sizeof(float)), x[n], y[m], *d_a, *d_x, *d_y;
  for (int i = 0; i < m * n; i++) a[i] = rand() % 2;
  cudaMalloc((void**)&d_a, m * n * sizeof(float));
  cudaMalloc((void**)&d_x, sizeof x);
  cudaMalloc((void**)&d_y, sizeof y);
  cublasSetMatrix(m, n, sizeof(float), a, m, d_a, m);

  dim3 blockDim(N), gridDim((m * n + N - 1) / N);
  // clang-format off
  scale << <gridDim, blockDim, 0, NULL >> > (d_a, NULL);
  // clang-format on

  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, d_x, n);
  cublasHandle_t handle;
  cublasCreate(&handle);
  float alpha = 1, beta = 0;
  cublasSgemv(handle, CUBLAS_OP_N, m, n, &alpha, d_a, m, d_x, 1, &beta, d_y, 1);
  cublasGetVector(n, sizeof(float), d_x, 1, x, 1);
  cublasGetVector(m, sizeof(float), d_y, 1, y, 1);

  for (int row = 0; row < m; row++) {
    float sum = 0;
    for (int col = 0; col < n; col++) sum += K * a[col * m + row] * x[col];
    if (!(fabs(sum - y[row]) < 1e-5) || MIN(x[row], 1) <= 0) exit(1);
  }
  cout << "passed" << endl;
  free(a);
  cudaDeviceReset();
  return 0;
}
