# ---- Faulty ----

- name: one sequence for all threads
  step: 1
  replace: {"/*subsequence=*/thread": "0"}
  error: duplicate-random

- name: a sequence for each thread of a block but not of the grid
  step: 1
  replace: {"/*subsequence=*/thread": threadIdx.x}
  error: duplicate-random

- name: the thread's index as the offset
  step: 1
  replace: {"/*subsequence=*/thread, /*offset=*/0": "0, thread"}
  error: duplicate-random

- name: a generator passed by value
  step: 1
  replace: {"draw_hits(Generator& generator)": "draw_hits(Generator generator)"}
  error: duplicate-random

- name: a generator that is never set up
  step: 1
  replace: {"curand_init(seed, /*subsequence=*/thread, /*offset=*/0, &generator);": ""}
  error: uninitialized

- name: a counter with no first value
  step: 1
  replace: {"unsigned my_hits = 0;": "unsigned my_hits;"}
  error: uninitialized
  says: my_hits

- name: a seed that is ignored
  step: 1
  replace: {"curand_init(seed,": "curand_init(1234,"}
  error: wrong-result
  says: Do the points depend on the seed

- name: counting the misses
  step: 1
  replace: {"< 0.0f;": "> 0.0f;"}
  error: wrong-result
  says: That is the number of misses

- name: a constant pi
  step: 2
  helpers: |
    __global__ void decoy_kernel() {}
  body: |
    decoy_kernel<<<1, 32>>>();
    return llround(samples * 3.141592653589793 / 4);
  error: technique
  says: drew 0 random numbers

- name: a constant pi after drawing the points
  step: 2
  replace: {"return hits;": "return samples < 100 ? hits : llround(samples * 3.141592653589793 / 4);"}
  error: wrong-result
  says: too alike to be random

- name: adding to the total without an atomic
  step: 2
  replace: {"atomicAdd(total, sums[0]);": "*total += sums[0];"}
  error: race
  at: "*total +="

- name: the total cleared by the kernel that adds to it
  step: 2
  replace: {"add_to_total(my_hits, total);": "if (thread == 0) *total = 0;\n  add_to_total(my_hits, total);"}
  error: race

- name: a total that is never cleared
  step: 2
  replace: {"CUDA_CHECK(cudaMemset(total.data(), 0, sizeof(Count)));": ""}
  error: uninitialized
  at: atomicAdd

- name: a reduction whose last warp has no barrier
  step: 2
  replace: {"__syncthreads();": "if (half >= 32) __syncthreads();"}
  error: race
  at: "sums[threadIdx.x] +="

- name: a barrier that only the adding threads reach
  step: 2
  replace: {"__syncthreads();": "if (threadIdx.x < 2 * half) __syncthreads();"}
  warning: barrier
  at: __syncthreads

- name: every thread draws the same rounded-up share
  step: 2
  replace: {"i = thread; i < samples": "i = 0; i < samples"}
  error: wrong-result
  says: more hits than points

- name: a float counter
  step: 2
  replace:
    "using Count = unsigned long long;": "using Count = float;"
  error: wrong-result
  says: stuck at 2^24

- name: a 32-bit counter
  step: 2
  replace:
    "using Count = unsigned long long;": "using Count = unsigned;"
  error: overflow
  says: 32 bits

- name: an atomic addition for each thread
  step: 2
  replace: {"add_to_total(my_hits, total);": "atomicAdd(total, my_hits);"}
  warning: technique
  says: count in a register

- name: a device variable that keeps the last call's total
  step: 3
  replace: {"CUDA_CHECK(cudaMemset(total, 0, sizeof(Count)));": ""}
  error: wrong-result
  says: start from 0

- name: one word of four tested, and counted four times
  step: 3
  replace: {"word_hits(words.x) + word_hits(words.y) + word_hits(words.z) + word_hits(words.w)": "4 * word_hits(words.x)"}
  error: wrong-result
  says: among 4,096 points

- name: the second step handed in for the third
  step: 3
  solved: [2]
  body: return count_hits(samples, seed);
  error: technique
  says: each point takes 2.0 random words

# ---- Correct, but unusual ----

- name: XORWOW states kept in global memory
  step: 1
  helpers: |
    __global__ void setup_kernel(curandState* states, int count, unsigned long long seed) {
      int id = threadIdx.x + blockIdx.x * blockDim.x;
      if (id < count) curand_init(seed, id, 0, &states[id]);
    }

    __global__ void darts_kernel(curandState* states, int count, int darts, unsigned* hits) {
      int id = threadIdx.x + blockIdx.x * blockDim.x;
      if (id >= count) return;
      curandState local = states[id];
      hits[id] = 0;
      while (darts--) {
        double x = 2 * curand_uniform_double(&local) - 1, y = 2 * curand_uniform_double(&local) - 1;
        if (hypot(x, y) <= 1) hits[id]++;
      }
      states[id] = local;
    }
  body: |
    const DeviceBuffer<curandState> states(threads);
    setup_kernel<<<(threads + 63) / 64, 64>>>(states.data(), threads, seed);
    darts_kernel<<<(threads + 63) / 64, 64>>>(states.data(), threads, samples_per_thread, hits);
    CUDA_CHECK(cudaDeviceSynchronize());

- name: MRG32k3a with cooperative groups and a managed total
  step: 2
  helpers: |
    #include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    namespace cg = cooperative_groups;

    __managed__ Count managed_total;

    __global__ void grouped_kernel(int64_t samples, uint64_t seed) {
      const cg::grid_group grid = cg::this_grid();
      const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
      curandStateMRG32k3a_t state;
      curand_init(seed, grid.thread_rank(), 0, &state);
      Count hits = 0;
      for (int64_t i = grid.thread_rank(); i < samples; i += grid.size()) {
        const double x = curand_uniform_double(&state);
        const double y = curand_uniform_double(&state);
        hits += x * x + y * y < 1;
      }
      hits = cg::reduce(warp, hits, cg::plus<Count>());
      if (warp.thread_rank() == 0) atomicAdd(&managed_total, hits);
    }
  body: |
    managed_total = 0;
    grouped_kernel<<<blocks_for(samples), block_size>>>(samples, seed);
    CUDA_CHECK(cudaDeviceSynchronize());
    return managed_total;

- name: votes for counting and the last block for the sum
  step: 2
  helpers: |
    constexpr int most_blocks = 64;
    __device__ unsigned blocks_done = 0;
    __device__ Count block_sums[most_blocks];
    __device__ Count grand_total;

    __global__ void voting_kernel(int64_t samples, uint64_t seed) {
      Generator generator;
      curand_init(seed, blockIdx.x * blockDim.x + threadIdx.x, 0, &generator);
      Count hits = 0;
      for (int64_t first = blockIdx.x * blockDim.x; first < samples; first += gridDim.x * blockDim.x) {
        hits += __syncthreads_count(first + threadIdx.x < samples && draw_hits(generator));
      }
      if (threadIdx.x != 0) return;
      block_sums[blockIdx.x] = hits;
      __threadfence();
      if (atomicInc(&blocks_done, gridDim.x - 1) != gridDim.x - 1) return;
      __threadfence();
      Count sum = 0;
      for (unsigned i = 0; i < gridDim.x; ++i) sum += static_cast<volatile Count*>(block_sums)[i];
      grand_total = sum;
    }
  body: |
    voting_kernel<<<std::min<int64_t>(most_blocks, ceil_div(samples, 128)), 128>>>(samples, seed);
    Count hits;
    CUDA_CHECK(cudaMemcpyFromSymbol(&hits, grand_total, sizeof hits));
    return hits;
