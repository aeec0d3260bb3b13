#include "vector_add.hpp"

__global__ void add(const float* a, const float* b, float* c) {
  c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

void add_one_block(int n, const float* a, const float* b, float* c) {
  if (n > 0) add<<<1, n>>>(a, b, c);
}

void add_from_host(int64_t, const float*, const float*, float*) { nonsense; }

void add_vectorized(int64_t, const float*, const float*, float*) { nonsense; }
