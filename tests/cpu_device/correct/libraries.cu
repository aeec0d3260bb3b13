// What comes with nvcc: CUB, libcu++, large tiles of cooperative groups, NVTX and a kernel's heap.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <nvtx3/nvToolsExt.h>

#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

#include "../support.cuh"

namespace cg = cooperative_groups;

__global__ void scan(int* values) {
  using Scan = cub::BlockScan<int, 96>;
  __shared__ Scan::TempStorage scratch;
  int value = values[threadIdx.x];
  Scan(scratch).ExclusiveSum(value, value);
  values[threadIdx.x] = value;
}

__global__ void sum_in_large_tiles(int* sums) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int sum = cg::reduce(tile, static_cast<int>(threadIdx.x), cg::plus<int>());
  if (tile.thread_rank() == 0) sums[tile.meta_group_rank()] = sum;
}

__global__ void hand_over(int* message, int* flag, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (threadIdx.x == 32) {
    *message = 7;
    ready.store(1, cuda::memory_order_release);
  } else if (threadIdx.x == 0) {
    while (ready.load(cuda::memory_order_acquire) == 0) continue;
    *out = *message;
  }
}

__global__ void reverse_by_barrier(int* values) {
  __shared__ int staged[64];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  cuda::memcpy_async(block, staged, values, sizeof staged, barrier);
  barrier.arrive_and_wait();
  values[threadIdx.x] = staged[63 - threadIdx.x];
}

struct Shape {
  __device__ virtual int corners() const { return 0; }
};

struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__global__ void count_corners(float* out) {
  Shape* const shape = threadIdx.x % 2 == 0 ? new Shape : new Square;
  out[threadIdx.x] = __bfloat162float(__float2bfloat16(shape->corners() + 256.5F));
  delete shape;
}

int main() {
  nvtxRangePushA("all");
  Array<int> values(counting<int>(96)), sums(2), flag(1, 0);
  scan<<<1, 96>>>(values.data());
  EXPECT(values.values()[95] == 95 * 94 / 2);
  sum_in_large_tiles<<<1, 128>>>(sums.data());
  EXPECT(sums.values() == std::vector<int>({2016, 2016 + 64 * 64}));
  hand_over<<<1, 64>>>(Array<int>(1).data(), flag.data(), sums.data());
  EXPECT(sums.values()[0] == 7);
  reverse_by_barrier<<<1, 64>>>(values.data());
  EXPECT(values.values()[0] == 63 * 62 / 2);
  Array<float> corners(2);
  count_corners<<<1, 2>>>(corners.data());
  EXPECT(corners.values() == std::vector<float>({256, 260}));
  nvtxRangePop();
}
