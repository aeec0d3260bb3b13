// Streams whose work is ordered, or independent, in ways that are easy to misjudge.
#include <cublas_v2.h>
#include <atomic>

#include "../support.cuh"
#include "common/cuda/buffers.hpp"
#include "common/cuda/streams.hpp"

__global__ void set_every_other(int* out, int first) { out[2 * threadIdx.x + first] = first; }
__global__ void count(int* total) { atomicAdd(total, 1); }

void interleaved_writes() {
  Array<int> values(64), total(1, 0);
  Stream streams[2];
  for (int i = 0; i < 2; ++i) {
    set_every_other<<<1, 32, 0, streams[i]>>>(values.data(), i);
    count<<<1, 4, 0, streams[i]>>>(total.data());
  }
  // A copy in the default stream waits for both.
  EXPECT(values.values()[63] == 1 && total.values()[0] == 8);
}

void host_works_beside_a_copy() {
  Array<int> device(32);
  PinnedBuffer<int> ring(64);
  Stream stream;
  Event uploaded;
  for (int i = 0; i < 32; ++i) ring.data()[i] = i;
  cudaMemcpyAsync(device.data(), ring.data(), 128, cudaMemcpyHostToDevice, stream);
  cudaEventRecord(uploaded, stream);
  for (int i = 0; i < 32; ++i) ring.data()[32 + i] = ring.data()[i];
  while (cudaEventQuery(uploaded) == cudaErrorNotReady) continue;
  ring.data()[0] = 5;
  EXPECT(device.values()[0] == 0);
}

void pageable_copies_are_staged() {
  Array<int> device(1);
  Stream stream;
  int value = 3;
  cudaMemcpyAsync(device.data(), &value, sizeof value, cudaMemcpyHostToDevice, stream);
  value = 4;
  cudaMemcpyAsync(&value, device.data(), sizeof value, cudaMemcpyDeviceToHost, stream);
  EXPECT(value == 3);
}

void callback_signals_the_host() {
  Array<int> device(1, 6);
  PinnedBuffer<int> host(1);
  Stream stream;
  std::atomic<bool> has_arrived = false;
  cudaMemcpyAsync(host.data(), device.data(), sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(
      stream, [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &has_arrived);
  while (!has_arrived) continue;
  EXPECT(*host.data() == 6);
}

void callback_follows_its_stream() {
  Array<int> device(1, 6);
  PinnedBuffer<int> host(1);
  Stream stream;
  cudaMemcpyAsync(host.data(), device.data(), sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(
      stream, [](void* value) { ++*static_cast<int*>(value); }, host.data());
  const auto double_it = [](cudaStream_t, cudaError_t, void* value) {
    *static_cast<int*>(value) *= 2;
  };
  cudaStreamAddCallback(stream, double_it, host.data(), 0);
  cudaStreamSynchronize(stream);
  EXPECT(*host.data() == 14);
}

void padding_is_copied_but_never_read() {
  int* rows = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&rows, &pitch, 3 * sizeof(int), 2);
  cudaMemset2D(rows, pitch, 0, 3 * sizeof(int), 2);
  std::vector<int> host(2 * pitch / sizeof(int), 1);
  cudaMemcpy(host.data(), rows, 2 * pitch, cudaMemcpyDefault);
  EXPECT(host[pitch / sizeof(int) + 2] == 0);
  cudaFree(rows);
}

void failures_that_are_handled() {
  void* huge = nullptr;
  EXPECT(cudaMalloc(&huge, size_t{1} << 50) == cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
  try {
    DeviceBuffer<double> too_large(int64_t{1} << 50);
    EXPECT(false);
  } catch (const CudaError& error) {
    EXPECT(std::strstr(error.what(), "out of memory") != nullptr);
  }
}

void cublas_on_vectors_and_matrices() {
  const Array<double> matrix({1, -7, 3, 4, 5, 6}), transposed(6), row(3);
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  const double two = 2, zero = 0;
  cublasDgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, &two, matrix.data(), 2, &zero, nullptr, 3,
              transposed.data(), 3);
  EXPECT(transposed.values() == std::vector<double>({2, 6, 10, -14, 8, 12}));
  cublasDcopy(blas, 3, matrix.data() + 1, 2, row.data(), 1);
  double sum = 0;
  int largest = 0;
  cublasDasum(blas, 3, row.data(), 1, &sum);
  cublasIdamax(blas, 6, matrix.data(), 1, &largest);
  EXPECT(sum == 17 && largest == 2);
  cublasDestroy(blas);
}

int main() {
  cublas_on_vectors_and_matrices();
  interleaved_writes();
  host_works_beside_a_copy();
  pageable_copies_are_staged();
  callback_follows_its_stream();
  callback_signals_the_host();
  padding_is_copied_but_never_read();
  failures_that_are_handled();
}
