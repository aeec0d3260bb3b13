// A multiprocessor's units. An operation is a struct that takes a value to the next one.

#include <mma.h>

#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "tools/probe/resources.hpp"

namespace ladder::probe {
namespace {

using cpu_device::GpuTable;
using cpu_device::UnitCost;

constexpr int block_size = 256;
constexpr int blocks_per_multiprocessor = 4;
constexpr int rounds = 1 << 13;
constexpr int many_chains = 4;

#ifdef __CUDA_ARCH__
constexpr int compiled_architecture = __CUDA_ARCH__;
#else
constexpr int compiled_architecture = 0;
#endif

// The compiler cannot know these, so it can neither fold an operation nor drop its result.
__device__ unsigned zero;
__device__ unsigned zeros[block_size];
__device__ double sink;

template <typename T>
struct MultiplyAdd {
  T factor = zero + 1;
  __device__ T operator()(T value) { return value * factor + factor; }
};

struct Shift {
  unsigned bits = zero + 3;
  __device__ unsigned operator()(unsigned value) { return __funnelshift_l(value, bits, bits); }
};

struct Special {
  __device__ float operator()(float value) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
  }
};

struct Shuffle {
  __device__ unsigned operator()(unsigned value) { return __shfl_xor_sync(~0U, value, 1); }
};

struct Barrier {
  __device__ unsigned operator()(unsigned value) {
    __syncthreads();
    return value;
  }
};

/// A word of shared memory for each thread, which holds 0.
template <typename T>
__device__ T* own_word() {
  __shared__ T words[block_size];
  words[threadIdx.x] = zero;
  return &words[threadIdx.x];
}

struct SharedLoad {
  const volatile char* word = reinterpret_cast<char*>(own_word<unsigned>());
  __device__ unsigned operator()(unsigned value) {
    return *reinterpret_cast<const volatile unsigned*>(word + value);
  }
};

__constant__ unsigned constant_zeros[warp_size];

/// Each lane asks for an address of its own.
struct ConstantLoad {
  __device__ unsigned operator()(unsigned value) {
    return constant_zeros[threadIdx.x % warp_size + value];
  }
};

struct UniformConstantLoad {
  __device__ unsigned operator()(unsigned value) { return constant_zeros[value]; }
};

/// The block's threads share so many words.
template <typename T, int Words = block_size>
struct SharedAdd {
  T* word = own_word<T>() - threadIdx.x / Words * Words;
  T term = zero + 1;
  __device__ T operator()(T value) { return atomicAdd(word, value > term ? term : term + term); }
};

/// Each thread takes `Chains` values, which start as 0, through the operation in turn.
template <typename T, typename Operation, int Chains, int Unrolled = 16>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor) repeat() {
  Operation operation;
  T chains[Chains];
  for (int i = 0; i < Chains; ++i) chains[i] = zeros[(threadIdx.x + i) % block_size];
#pragma unroll Unrolled
  for (int round = 0; round < rounds; ++round) {
    for (T& value : chains) value = operation(value);
  }
  for (const T value : chains) {
    if (value == T{123}) sink = 1;
  }
}

/// The same for a matrix instruction, whose values are fragments.
template <typename In, typename Sum, int Side, int Depth, int Chains>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor) repeat_wmma() {
  using namespace nvcuda::wmma;
  if constexpr (compiled_architecture >= (sizeof(In) == sizeof(double) ? 800 : 700)) {
    fragment<matrix_a, Side, Side, Depth, In, row_major> a;
    fragment<matrix_b, Side, Side, Depth, In, col_major> b;
    fragment<accumulator, Side, Side, Depth, Sum> chains[Chains];
    fill_fragment(a, static_cast<float>(zero + 1));
    fill_fragment(b, static_cast<float>(zero + 1));
    for (int i = 0; i < Chains; ++i) fill_fragment(chains[i], zeros[i]);
#pragma unroll 4
    for (int round = 0; round < rounds; ++round) {
      for (auto& c : chains) mma_sync(c, a, b, c);
    }
    Sum total = 0;
    for (const auto& c : chains) {
      for (const Sum value : c.x) total += value;
    }
    if (total == 123) sink = 1;
  }
}

template <int Chains>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor) repeat_mma() {
  const double2 a = make_double2(zero + 1, zero + 2);
  const double2 b[2] = {a, a};
  double2 chains[Chains][2];
  for (int i = 0; i < Chains; ++i) chains[i][0] = chains[i][1] = make_double2(zeros[i], i);
#pragma unroll 4
  for (int round = 0; round < rounds; ++round) {
    for (auto& c : chains) mma(c, a, b);
  }
  for (const auto& c : chains) {
    if (c[0].x + c[0].y + c[1].x + c[1].y == 123) sink = 1;
  }
}

__global__ void do_nothing() {}

using Kernel = void (*)();

double cycles_for(Kernel kernel, int blocks, int threads, int shared_bytes = 0) {
  return cycles_of([=] {
    kernel<<<blocks, threads, shared_bytes>>>();
    CUDA_CHECK(cudaGetLastError());
  });
}

/// Many warps with several chains each keep a unit busy. One warp with one chain only waits.
UnitCost cost_of(Kernel with_many_chains, Kernel with_one_chain, double instructions = 1) {
  const int blocks = blocks_per_multiprocessor * device_attribute(cudaDevAttrMultiProcessorCount);
  constexpr int warps = blocks_per_multiprocessor * block_size / warp_size;
  return {cycles_for(with_many_chains, blocks, block_size) /
              (instructions * rounds * many_chains * warps),
          cycles_for(with_one_chain, 1, warp_size) / rounds};
}

template <typename T, typename Operation>
UnitCost cost_of() {
  return cost_of(repeat<T, Operation, many_chains>, repeat<T, Operation, 1>);
}

void measure_matrices(GpuTable& table) {
  table.half_matrix = cost_of(repeat_wmma<half, float, 16, 16, many_chains>,
                              repeat_wmma<half, float, 16, 16, 1>, /*instructions=*/2);
  table.double_matrix = cost_of(repeat_mma<many_chains>, repeat_mma<1>);
  constexpr double share_of_large = (8.0 * 8 * 4) / (mma_m * mma_n * mma_k);
  table.small_double_matrix =
      table.compute_capability < 80
          ? UnitCost{table.double_matrix.busy * share_of_large, table.double_matrix.latency}
          : cost_of(repeat_wmma<double, double, 8, 4, many_chains>,
                    repeat_wmma<double, double, 8, 4, 1>);
}

void measure_starts(GpuTable& table) {
  constexpr int turns = 1024;
  const int blocks = turns * static_cast<int>(table.multiprocessors);
  // With all the shared memory that a block may have, only one fits on a multiprocessor.
  const int most_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  CUDA_CHECK(
      cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes));
  table.block = {cycles_for(do_nothing, blocks, warp_size) / turns,
                 cycles_for(do_nothing, blocks, warp_size, most_bytes) / turns};
  table.warp_start = cycles_for(do_nothing, blocks, 32 * warp_size) / turns / 32;
}

}  // namespace

void measure_multiprocessor(GpuTable& table) {
  table.fp32 = cost_of<float, MultiplyAdd<float>>();
  table.fp64 = cost_of<double, MultiplyAdd<double>>();
  table.integer = cost_of<unsigned, Shift>();
  table.integer_multiply = cost_of<unsigned, MultiplyAdd<unsigned>>();
  table.special = cost_of<float, Special>();
  table.shuffle = cost_of<unsigned, Shuffle>();
  table.shared = cost_of<unsigned, SharedLoad>();
  table.shared_atomic = cost_of<unsigned, SharedAdd<unsigned>>();
  table.shared_swap = cost_of<float, SharedAdd<float>>();
  constexpr int rivals = 4;  // In a warp, for each word.
  const double crowded = cost_of<float, SharedAdd<float, warp_size / rivals>>().busy;
  table.shared_swap_again = (crowded - table.shared_swap.busy) / (rivals - 1);
  table.constant = {cost_of<unsigned, ConstantLoad>().busy / warp_size,
                    cost_of<unsigned, UniformConstantLoad>().latency};
  table.barrier = {cost_of<unsigned, Barrier>().busy,
                   cycles_for(repeat<unsigned, Barrier, 1>, 1, block_size) / rounds};

  // A loop that is not unrolled also counts and compares, and its branch waits for both.
  const double turn = cycles_for(repeat<unsigned, Shift, 1, 1>, 1, warp_size) / rounds;
  table.branch = {table.integer.busy, turn - 2 * table.integer.latency};
  measure_matrices(table);
  measure_starts(table);
}

}  // namespace ladder::probe
