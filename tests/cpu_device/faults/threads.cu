// Threads of one kernel get in each other's way, or never finish.
#include <cuda_pipeline.h>

#include <cassert>

#include <cooperative_groups.h>
#include "../support.cuh"

__global__ void reverse(int* out, bool fault) {
  __shared__ int slots[64];
  // expect first_barrier: error race "while thread 31 may be reading it"
  slots[threadIdx.x] = threadIdx.x;
  if (!fault) __syncthreads();
  out[threadIdx.x] = slots[63 - threadIdx.x];
}

void first_barrier(bool fault) { reverse<<<1, 64>>>(Array<int>(64).data(), fault); }

__global__ void swap_halves(int* out, unsigned lanes) {
  __shared__ int slots[32];
  // expect half_warp_sync: error race "slots["
  slots[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? lanes : lanes << 16 | lanes >> 16);
  out[threadIdx.x] = slots[threadIdx.x ^ 16];
}

void half_warp_sync(bool fault) {
  swap_halves<<<1, 32>>>(Array<int>(32).data(), fault ? 0xffff : ~0U);
}

__global__ void smooth(const char* in, char* out) {
  const int i = blockIdx.x;
  // expect in_place_between_blocks: error race "of block 1 writes"
  out[i] = in[i] + in[i + 1];
}

void in_place_between_blocks(bool fault) {
  Array<char> in(5, 1), out(4);
  smooth<<<4, 1>>>(in.data(), fault ? in.data() : out.data());
}

struct Particle {
  float x, y, z;
};

__global__ void rotate(Particle* particles, bool fault) {
  const Particle next = particles[(threadIdx.x + 1) % blockDim.x];
  if (!fault) __syncthreads();
  // expect struct_copies: error race "writes particles[0]"
  particles[threadIdx.x] = next;
}

void struct_copies(bool fault) {
  Array<Particle> particles(4, Particle{});
  rotate<<<1, 4>>>(particles.data(), fault);
}

__global__ void clear_and_count(int* total, bool fault) {
  if (fault && blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
  // expect cleared_in_kernel: error race "An atomic is safe only beside other atomics"
  atomicAdd(total, 1);
}

void cleared_in_kernel(bool fault) { clear_and_count<<<2, 2>>>(Array<int>(1, 0).data(), fault); }

__global__ void keep_index(int* out, bool fault) {
  // expect one_slot_for_all: error race "may be writing it"
  out[fault ? 0 : threadIdx.x] = threadIdx.x;
}

void one_slot_for_all(bool fault) { keep_index<<<1, 4>>>(Array<int>(4).data(), fault); }

__global__ void copy_all(int* out, int n, bool fault) {
  const int stride = fault ? blockDim.x : blockDim.x * gridDim.x;
  // expect stride_of_one_block: error race "repeat each other's work"
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) out[i] = i;
}

void stride_of_one_block(bool fault) { copy_all<<<2, 32>>>(Array<int>(200).data(), 200, fault); }

__global__ void last_block_sums(int* parts, unsigned* tickets, int* total, bool fault) {
  // expect ticket_without_fence: error race "__threadfence()"
  parts[blockIdx.x] = 1;
  if (!fault) __threadfence();
  if (atomicAdd(tickets, 1) == gridDim.x - 1) *total = parts[0] + parts[1];
}

void ticket_without_fence(bool fault) {
  Array<int> parts(2), total(1);
  last_block_sums<<<2, 1>>>(parts.data(), Array<unsigned>(1, 0).data(), total.data(), fault);
}

__global__ void early_return(int n, bool fault) {
  if (fault && threadIdx.x >= n) return;
  // expect return_before_barrier: warning barrier "thread 40 has ended"
  __syncthreads();
}

void return_before_barrier(bool fault) { early_return<<<1, 64>>>(40, fault); }

__global__ void shuffle_in_branch(unsigned lanes) {
  // expect mask_names_absent_lanes: error barrier "lane 16 waits here"
  if (threadIdx.x < 16) __shfl_down_sync(lanes, 1, 1, 16);
  __syncthreads();
}

void mask_names_absent_lanes(bool fault) { shuffle_in_branch<<<1, 32>>>(fault ? ~0U : 0xffff); }

__global__ void warp_sum(float* out, int n, bool fault) {
  if (fault && threadIdx.x >= n) return;
  float sum = threadIdx.x < n;
  // expect shuffle_from_ended_lane: warning barrier "has ended or never ran"
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x == 0) *out = sum;
}

void shuffle_from_ended_lane(bool fault) {
  Array<float> sum(1);
  warp_sum<<<1, 32>>>(sum.data(), 20, fault);
  EXPECT((sum.values()[0] == 20) != fault);
}

__global__ void staged(const int* in, int* out, int newer_batches, bool barrier) {
  __shared__ int stage[32];
  // expect copy_without_barrier: error race "stage["
  __pipeline_memcpy_async(&stage[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(newer_batches);
  if (barrier) __syncthreads();
  // expect copy_not_waited_for: error race "the asynchronous copy of thread 0"
  out[threadIdx.x] = stage[threadIdx.x / 2];
}

void copy_not_waited_for(bool fault) {
  staged<<<1, 32>>>(Array<int>(32, 1).data(), Array<int>(32).data(), fault ? 1 : 0, true);
}

void copy_without_barrier(bool fault) {
  staged<<<1, 32>>>(Array<int>(32, 1).data(), Array<int>(32).data(), 0, !fault);
}

/// Threads may all look first and then set one value. A running maximum is another matter.
__global__ void raise_level(int* level, bool fault) {
  const int wanted = fault ? threadIdx.x + 1 : 1;
  // expect look_then_set: error race "level[0]"
  if (*level < wanted) *level = wanted;
}

void look_then_set(bool fault) { raise_level<<<2, 64>>>(Array<int>(1, 0).data(), fault); }

__global__ void pass_round(int* values, bool synchronizes) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int turn = 0; turn < 3; ++turn) {
    const int next = values[(grid.thread_rank() + 40) % grid.size()];
    // expect grid_not_cooperative: error launch "cudaLaunchCooperativeKernel"
    grid.sync();
    // expect grid_sync_missing: error race "values["
    values[grid.thread_rank()] = next;
    if (synchronizes) grid.sync();
  }
}

void grid_sync_missing(bool fault) {
  Array<int> values(counting<int>(256));
  int* pointer = values.data();
  bool synchronizes = !fault;
  void* arguments[] = {&pointer, &synchronizes};
  cudaLaunchCooperativeKernel(pass_round, 4, 64, arguments);
  EXPECT(fault || values.values()[200] == 64);
}

void grid_not_cooperative(bool fault) {
  if (fault) pass_round<<<2, 64>>>(Array<int>(128, 0).data(), true);
}

__global__ void halve(int last) {
  // expect endless_with_barrier: error hang "is still in this loop"
  for (int step = blockDim.x; step >= last; step /= 2) __syncthreads();
}

void endless_with_barrier(bool fault) { halve<<<1, 64>>>(fault ? 0 : 1); }

__global__ void wait_for_blocks(int* arrived, int expected) {
  atomicAdd(arrived, 1);
  // expect waits_for_later_block: error hang "cannot wait for another block"
  while (atomicAdd(arrived, 0) < expected) continue;
}

void waits_for_later_block(bool fault) {
  wait_for_blocks<<<50, 1>>>(Array<int>(1, 0).data(), fault ? 50 : 1);
}

__global__ void offset_of_row(long long* out, int row, int n) {
  // expect index_overflow: error overflow "70000 * 70000"
  *out = row * n;
}

void index_overflow(bool fault) {
  offset_of_row<<<1, 1>>>(Array<long long>(1).data(), fault ? 70000 : 7, 70000);
}

template <typename Counter>
__global__ void count_hit(Counter* hits) {
  // expect int_counter: error overflow "32-bit counter"
  // expect float_counter: error overflow "stuck at 16777216"
  atomicAdd(hits, Counter{1});
}

void int_counter(bool fault) { count_hit<<<1, 2>>>(Array<int>(1, fault ? 2147483646 : 0).data()); }
void float_counter(bool fault) {
  count_hit<<<1, 2>>>(Array<float>(1, fault ? 16777215 : 0).data());
}

__global__ void divide(int* out, int by) {
  // expect failed_assertion: error crash "assert(by >= 0)"
  assert(by >= 0);
  // expect zero_divisor: error crash "divides 6 by 0"
  *out = 6 / by;
}

void failed_assertion(bool fault) { divide<<<1, 1>>>(Array<int>(1).data(), fault ? -1 : 1); }
void zero_divisor(bool fault) { divide<<<1, 1>>>(Array<int>(1).data(), fault ? 0 : 1); }

// expect endless_recursion: error crash "run out of local memory"
__device__ int depth(int n) { return n == 0 ? 0 : depth(n - 2) + 1; }
__global__ void recurse(int* out, int n) { *out = depth(n); }

void endless_recursion(bool fault) { recurse<<<1, 1>>>(Array<int>(1).data(), fault ? 3 : 4); }

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {CASE(first_barrier),
                    CASE(half_warp_sync),
                    CASE(in_place_between_blocks),
                    CASE(struct_copies),
                    CASE(cleared_in_kernel),
                    CASE(one_slot_for_all),
                    CASE(stride_of_one_block),
                    CASE(ticket_without_fence),
                    CASE(return_before_barrier),
                    CASE(mask_names_absent_lanes),
                    CASE(shuffle_from_ended_lane),
                    CASE(copy_not_waited_for),
                    CASE(copy_without_barrier),
                    CASE(look_then_set),
                    CASE(grid_sync_missing),
                    CASE(grid_not_cooperative),
                    CASE(endless_with_barrier),
                    CASE(waits_for_later_block),
                    CASE(index_overflow),
                    CASE(int_counter),
                    CASE(float_counter),
                    CASE(failed_assertion),
                    CASE(zero_divisor),
                    CASE(endless_recursion)});
}
