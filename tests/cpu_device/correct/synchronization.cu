// Correct ways for threads to share memory that a simpler checker would take for races.
#include <cuda_pipeline.h>

#include <cassert>

#include "../support.cuh"

__device__ unsigned tickets = 0;

__global__ void last_block_reduces(const int* in, int* parts, int* total) {
  __shared__ int sum;
  __shared__ bool is_last;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (threadIdx.x < gridDim.x) atomicAdd(total, parts[threadIdx.x]);
  if (threadIdx.x == 0) tickets = 0;
}

__global__ void count_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void first_warp_waits_for_second(int* out) {
  __shared__ volatile int ready;
  __shared__ int message;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    message = 7;
    __threadfence_block();
    ready = 1;
  } else if (threadIdx.x == 0) {
    while (ready == 0) continue;
    __threadfence_block();
    *out = message;
  }
}

__global__ void add_by_compare_and_swap(unsigned long long* total) {
  unsigned long long old = *total;
  unsigned long long assumed;
  do {
    assumed = old;
    old = atomicCAS(total, assumed, __double_as_longlong(__longlong_as_double(assumed) + 1));
  } while (assumed != old);
}

__global__ void raise_flags(int* any, char* seen) {
  *any = 1;
  seen[threadIdx.x % 16] = 1;
}

__global__ void neighbouring_bytes(unsigned char* bytes, unsigned* words) {
  bytes[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x < 8) words[threadIdx.x] = reinterpret_cast<unsigned*>(bytes)[threadIdx.x];
}

__global__ void halves_work_apart(int* out) {
  __shared__ int slots[32];
  const int lane = threadIdx.x;
  const unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  slots[lane] = lane;
  __syncwarp(half);
  int sum = slots[lane ^ 1];
  for (int step = 8; step > 0; step /= 2) sum += __shfl_down_sync(half, sum, step, 16);
  if (lane % 16 == 0) out[lane / 16] = sum;
}

__global__ void votes(unsigned* out) {
  const unsigned odd = __ballot_sync(~0U, threadIdx.x % 2);
  unsigned active = 0;
  if (threadIdx.x < 3) active = __activemask();
  const int above = __syncthreads_count(threadIdx.x > 9);
  const unsigned peers = __match_any_sync(~0U, threadIdx.x / 4);
  const unsigned all = __all_sync(~0U, threadIdx.x > 0), any = __any_sync(~0U, threadIdx.x == 5);
  if (threadIdx.x == 0)
    out[0] = odd, out[1] = active, out[2] = above, out[3] = peers, out[4] = 2 * all + any;
}

__global__ void scan(long long* out) {
  long long sum = 1LL << 40;
  for (int step = 1; step < 32; step *= 2) {
    const long long lower = __shfl_up_sync(~0U, sum, step);
    if (threadIdx.x >= step) sum += lower;
  }
  out[threadIdx.x] = __shfl_sync(~0U, sum, 31 - threadIdx.x) + __shfl_xor_sync(~0U, 0.0, 1);
}

__global__ void double_buffered(const int* in, int n, int* out) {
  __shared__ int stages[2][32];
  const auto fetch = [=](int slice) {
    const int i = slice * 32 + threadIdx.x;
    __pipeline_memcpy_async(&stages[slice % 2][threadIdx.x], i < n ? in + i : in, 4, i < n ? 0 : 4);
    __pipeline_commit();
  };
  int sum = 0;
  fetch(0);
  for (int slice = 0; slice * 32 < n; ++slice) {
    fetch(slice + 1);
    __pipeline_wait_prior(1);
    __syncthreads();
    for (const int value : stages[slice % 2]) sum += value;
    __syncthreads();
  }
  *out = sum;
}

void through_atomics() {
  Array<int> in(counting<int>(256)), parts(4), total(1, 0), lock(1, 0);
  for (int i = 0; i < 2; ++i) last_block_reduces<<<4, 64>>>(in.data(), parts.data(), total.data());
  EXPECT(total.values()[0] == 256 * 255);
  count_under_lock<<<3, 40>>>(lock.data(), total.data());
  EXPECT(total.values()[0] == 256 * 255 + 120);
  first_warp_waits_for_second<<<1, 64>>>(total.data());
  EXPECT(total.values()[0] == 7);

  Array<double> sum(1, 0);
  add_by_compare_and_swap<<<2, 8>>>(reinterpret_cast<unsigned long long*>(sum.data()));
  EXPECT(sum.values()[0] == 16);
}

void without_synchronization() {
  Array<int> any(1, 0);
  Array<char> seen(16, 0);
  raise_flags<<<3, 64>>>(any.data(), seen.data());
  EXPECT(any.values()[0] == 1 && seen.values()[15] == 1);

  Array<unsigned> words(8);
  neighbouring_bytes<<<1, 32>>>(Array<unsigned char>(32).data(), words.data());
  EXPECT(words.values()[1] == 0x07060504);
}

__global__ void reduce_in_one_call() {
  const int lane = threadIdx.x;
  assert(__reduce_add_sync(~0U, lane - 16) == -16 && __reduce_or_sync(~0U, 1U << lane) == ~0U);
  assert(__reduce_min_sync(~0U, lane - 1) == -1 && __reduce_max_sync(~0U, lane - 1U) == ~0U);
  if (lane < 3) assert(__reduce_and_sync(7, lane + 4) == 4 && __reduce_xor_sync(7, lane) == 3);
}

void within_a_warp() {
  reduce_in_one_call<<<1, 32>>>();
  Array<int> sums(2);
  halves_work_apart<<<1, 32>>>(sums.data());
  EXPECT(sums.values() == std::vector<int>({120, 376}));

  Array<unsigned> results(5);
  votes<<<1, 32>>>(results.data());
  EXPECT(results.values() == std::vector<unsigned>({0xaaaaaaaa, 7, 22, 15, 1}));

  Array<long long> prefixes(32);
  scan<<<1, 32>>>(prefixes.data());
  EXPECT(prefixes.values()[2] == 30LL << 40);

  double_buffered<<<1, 32>>>(Array<int>(counting<int>(70)).data(), 70, sums.data());
  EXPECT(sums.values()[0] == 70 * 69 / 2);
}

int main() {
  through_atomics();
  without_synchronization();
  within_a_warp();
}
