// The L2 cache and the memory, under one pattern of addresses at a time.

#include <algorithm>
#include <cmath>

#include "common/cuda/blas_check.hpp"
#include "common/cuda/grid.hpp"
#include "common/device/blas.hpp"
#include "common/device/memory.hpp"
#include "tools/probe/resources.hpp"

namespace ladder::probe {
namespace {

using cpu_device::GpuTable;

constexpr int block_size = 1024;
constexpr int sector_bytes = 32;
constexpr int line_bytes = 128;

/// Far enough to reach another line, and another sector of it.
constexpr int scattered_bytes = line_bytes + sector_bytes;

/// Access i lies at `i / together * stride_bytes`, wrapped round at `span_bytes`. That many
/// accesses in a row are neighbours.
struct Pattern {
  unsigned stride_bytes;
  unsigned span_bytes;  ///< A power of two.
  unsigned together = 1;
  int rounds = 256;
};

__device__ float sink;

struct Read {
  __device__ float operator()(const float* at) { return __ldcg(at); }
  __device__ float operator()(const float4* at) {
    const float4 four = __ldcg(at);
    return four.x + four.y + four.z + four.w;
  }
};

struct Write {
  template <typename T>
  __device__ float operator()(T* at) {
    __stcg(at, T{});
    return 0;
  }
};

struct Add {
  template <typename T>
  __device__ float operator()(T* at) {
    atomicAdd(at, T{2});
    return 0;
  }
};

template <typename T, typename Access>
__global__ void touch(char* memory, Pattern pattern) {
  const unsigned thread = blockIdx.x * block_size + threadIdx.x;
  const unsigned leap_bytes = gridDim.x * block_size / pattern.together * pattern.stride_bytes;
  unsigned offset =
      thread / pattern.together * pattern.stride_bytes + thread % pattern.together * sizeof(T);
  float sum = 0;
#pragma unroll 8
  for (int round = 0; round < pattern.rounds; ++round, offset += leap_bytes) {
    sum += Access()(reinterpret_cast<T*>(memory + (offset & (pattern.span_bytes - 1))));
  }
  if (sum == 123) sink = sum;
}

class Traffic {
 public:
  explicit Traffic(unsigned bytes) : memory_(device::allocate<char>(device::Space::device, bytes)) {
    device::clear_bytes(memory_.get(), bytes);
  }

  /// A multiprocessor's cycles for one warp's request, while so many of them make requests.
  template <typename T, typename Access>
  double request_cycles(Pattern pattern, double multiprocessors) const {
    const double cycles = cycles_of([&] {
      touch<T, Access><<<static_cast<int>(multiprocessors), block_size>>>(memory_.get(), pattern);
      CUDA_CHECK(cudaGetLastError());
    });
    return cycles / pattern.rounds / (double{block_size} / warp_size);
  }

 private:
  device::Memory<char> memory_;
};

unsigned power_of_two_within(double bytes) { return 1U << std::ilogb(bytes); }

}  // namespace

void measure_traffic(GpuTable& table) {
  const unsigned large = power_of_two_within(std::min(table.memory_bytes / 4, 0x1p30));
  const unsigned cached = power_of_two_within(table.l2_bytes / 4);
  const double all = table.multiprocessors;
  const Traffic it(large);

  // A warp's dense request is 16 sectors of `float4`, or 4 of `float`. A scattered one is 32 lines.
  const Pattern dense = {sizeof(float4), cached, 1, 1024};
  const Pattern scattered = {scattered_bytes, cached};
  table.l2_read.busy = it.request_cycles<float4, Read>(dense, all) / 16;
  table.l2_read_alone = it.request_cycles<float4, Read>({sizeof(float4), 1 << 20, 1, 1024}, 1) / 16;
  table.l2_read_line = it.request_cycles<float, Read>(scattered, all) / 32;
  table.l2_write = it.request_cycles<float4, Write>(dense, all) / 16;
  table.l2_write_line = it.request_cycles<float4, Write>({scattered_bytes, cached, 2}, all) / 16;
  table.l2_write_part = it.request_cycles<float, Write>(scattered, all) / 32;
  table.l2_atomic = it.request_cycles<int, Add>({sizeof(int), cached}, all) / 4;
  table.l2_atomic_line = it.request_cycles<int, Add>(scattered, all) / 32;

  constexpr unsigned far_bytes = 31'253 * sector_bytes;
  table.memory_read_alone = it.request_cycles<float, Read>({far_bytes, large, 1, 64}, all) / 32;

  const Pattern one_word = {sizeof(int), sizeof(int), 1, 8};
  table.crowded_sector =
      it.request_cycles<int, Add>({sizeof(int), line_bytes, 1, 32}, all) / all / 4;
  table.crowded_word = it.request_cycles<int, Add>(one_word, all) / all / 32;
  table.crowded_float = it.request_cycles<float, Add>(one_word, all) / all / 32;
}

void measure_products(GpuTable& table) {
  constexpr int n = 4096;
  const auto memory = device::allocate<double>(device::Space::device, 3 * n * n);
  device::clear_bytes(memory.get(), 3 * n * n * int64_t{sizeof(double)});
  const auto rate_of = [&](auto gemm, auto one) {
    using T = decltype(one);
    T* const a = reinterpret_cast<T*>(memory.get());
    const T none = 0;
    const double cycles = cycles_of([&] {
      CUBLAS_CHECK(gemm(device::blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n,
                        a + n * n, n, &none, a + 2 * n * n, n));
    });
    return 2.0 * n * n * n * table.clock_hertz / cycles;
  };
  table.sgemm_flops_per_second = rate_of(cublasSgemm, 1.0F);
  table.dgemm_flops_per_second = rate_of(cublasDgemm, 1.0);
}

}  // namespace ladder::probe
