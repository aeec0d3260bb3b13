// Values that were never set, or that are no longer numbers.

#include <cuda_fp16.h>
#include <mma.h>

#include <cmath>

#include "../support.cuh"

__global__ void dot(const float* in, int n, float* out, bool fault) {
  float sum;
  if (!fault) sum = 0;
  // expect unset_sum: error uninitialized "sum is read before it has been given a value"
  for (int i = 0; i < n; ++i) sum += in[i];
  *out = sum;
}

void unset_sum(bool fault) {
  dot<<<1, 1>>>(Array<float>(4, 1).data(), 4, Array<float>(1).data(), fault);
}

template <typename T>
__device__ T tile_sum(const T* in, int n, int cleared) {
  T sums[2][2];
  for (int i = 0; i < cleared; ++i) sums[i / 2][i % 2] = 0;
  // expect unset_array: error uninitialized "sums is read before"
  for (int i = 0; i < n; ++i) sums[i % 2][i / 2 % 2] += in[i];
  return sums[0][0] + sums[1][1];
}

__global__ void tile(const double* in, double* out, int cleared) {
  *out = tile_sum(in, 4, cleared);
}

void unset_array(bool fault) {
  tile<<<1, 1>>>(Array<double>(4, 1).data(), Array<double>(1).data(), fault ? 3 : 4);
}

/// Lanes may hold unset values, and even compute with them, as long as nothing comes of it.
__global__ void leader_shares(int* count, int* out, int leader) {
  int first, spare;
  if (threadIdx.x == 0) first = atomicAdd(count, 32), spare = 1;
  spare *= 2;
  first = __shfl_sync(~0U, first, leader);
  // expect unset_in_other_lane: error uninitialized "first is read before"
  out[first + threadIdx.x] = threadIdx.x == 0 ? spare : 0;
}

void unset_in_other_lane(bool fault) {
  leader_shares<<<1, 32>>>(Array<int>(1, 0).data(), Array<int>(32).data(), fault ? 1 : 0);
}

__global__ void softmax(float* scores, bool fault) {
  __shared__ float weights[32];
  float top = scores[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(~0U, top, step));
  // expect exponent_overflows: warning overflow "gives an infinity"
  weights[threadIdx.x] = expf(scores[threadIdx.x] - (fault ? 0 : top));
  __syncthreads();
  float sum = 0;
  for (const float weight : weights) sum += weight;
  scores[threadIdx.x] = weights[threadIdx.x] / sum;
}

void exponent_overflows(bool fault) { softmax<<<1, 32>>>(Array<float>(32, 100).data(), fault); }

__global__ void deviation(float* value, float mean) {
  const float masked = *value > 9 ? logf(-*value) : 0;
  // expect root_of_negative: warning overflow "gives a NaN"
  *value = sqrtf(*value - mean * mean) + (isnan(masked) ? 0 : masked);
}

void root_of_negative(bool fault) {
  deviation<<<1, 1>>>(Array<float>(1, 10).data(), fault ? 4 : 3);
}

__global__ void normalize(float* out, __half value, int count) {
  __half squares = __float2half(0);
  // expect half_overflows: warning overflow "in 16 bits"
  for (int i = 0; i < count; ++i) squares = __hadd(squares, __hmul(value, value));
  *out = rsqrtf(__half2float(squares));
}

void half_overflows(bool fault) {
  normalize<<<1, 1>>>(Array<float>(1).data(), __float2half(40), fault ? 64 : 8);
}

__global__ void multiply_tiles(const __half* a, float* c, int stride) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, __half, row_major> left;
  fragment<matrix_b, 16, 16, 16, __half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  fill_fragment(right, __float2half(2));
  for (int k = 0; k < 64; k += 16) {
    // expect short_stride: warning out-of-bounds "stride is given as 32"
    load_matrix_sync(left, a + k, stride);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c, sum, 16, mem_row_major);
}

void short_stride(bool fault) {
  Array<float> c(16 * 16);
  multiply_tiles<<<1, 32>>>(Array<__half>(16 * 64, __float2half(3)).data(), c.data(),
                            fault ? 32 : 64);
  EXPECT(c.values().back() == 64 * 6);
}

__global__ void read_rows(const char* image, size_t step, char* out) {
  // expect width_for_pitch: error uninitialized "by the width, or by the pitch"
  out[threadIdx.x] = image[threadIdx.x * step];
}

void width_for_pitch(bool fault) {
  char* image = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&image, &pitch, 100, 4);
  cudaMemset2D(image, pitch, 1, 100, 4);
  read_rows<<<1, 4>>>(image, fault ? 100 : pitch, Array<char>(4).data());
  cudaFree(image);
}

__global__ void paint(cudaSurfaceObject_t surface, int x) {
  // expect outside_surface: error out-of-bounds "Is x in bytes"
  // expect destroyed_surface: error wrong-memory "has been destroyed"
  surf2Dwrite(1.0f, surface, x, 0);
}

void paint_at(int x, bool destroys_first) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &resource);
  if (destroys_first) cudaDestroySurfaceObject(surface);
  paint<<<1, 1>>>(surface, x);
  cudaDeviceSynchronize();
  if (!destroys_first) cudaDestroySurfaceObject(surface);
  cudaFreeArray(resource.res.array.array);
}

void outside_surface(bool fault) { paint_at(fault ? 16 : 12, /*destroys_first=*/false); }
void destroyed_surface(bool fault) { paint_at(0, /*destroys_first=*/fault); }

int main(int argc, char** argv) {
  return run_cases(
      argc, argv,
      {CASE(outside_surface), CASE(destroyed_surface), CASE(unset_sum), CASE(unset_array),
       CASE(unset_in_other_lane), CASE(exponent_overflows), CASE(root_of_negative),
       CASE(half_overflows), CASE(short_stride), CASE(width_for_pitch)});
}
