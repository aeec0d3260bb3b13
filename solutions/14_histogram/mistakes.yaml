# ---- Faulty ----

- name: a plain increment
  step: 1
  replace: {"atomicAdd(&counts[value], 1)": "++counts[value]"}
  error: race
  at: "++counts[value]"

- name: a return for no values before the clearing
  step: 1
  replace: {"CUDA_CHECK(cudaMemsetAsync": "if (n > 0) CUDA_CHECK(cudaMemsetAsync"}
  error: wrong-result
  says: never written

- name: negative values counted
  step: 1
  replace: {"value >= 0 && ": ""}
  error: out-of-bounds
  says: on either side

- name: each thread clears one bin
  step: 2
  replace:
    "for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) block_counts[bin] = 0;":
      "if (threadIdx.x < bins) block_counts[threadIdx.x] = 0;"
  error: uninitialized

- name: no barrier before the merge
  step: 2
  replace: {"__syncthreads();  // No thread merges": "// No thread merges"}
  error: race

- name: a block for every 256 values
  step: 2
  replace: {"std::min(full_grid, ceil_div(n, block_size))": "std::max(full_grid, ceil_div(n, block_size))"}
  warning: technique
  says: more bins than it counts values

- name: every window merged into the first
  step: 3
  replace: {"counts[first + bin]": "counts[bin]"}
  error: wrong-result
  says: have the right sum

- name: global atomics when the bins do not fit
  step: 3
  solved: [1, 2]
  body: |
    if (bins <= 8192) return histogram_private(n, bins, values, counts);
    histogram_atomic(n, bins, values, counts);
  error: technique
  says: queue for one address

# ---- Correct ----

- name: a launch for each window of 48 KiB
  step: 3
  helpers: |
    __global__ void pass_kernel(int64_t n, int first, int size, const int* values, unsigned* counts) {
      __shared__ unsigned mine[12288];
      for (int i = threadIdx.x; i < size; i += blockDim.x) mine[i] = 0;
      __syncthreads();
      for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        if (values[i] >= first && values[i] < first + size) atomicAdd(&mine[values[i] - first], 1);
      }
      __syncthreads();
      for (int i = threadIdx.x; i < size; i += blockDim.x) {
        if (mine[i] > 0) atomicAdd(&counts[first + i], mine[i]);
      }
    }
  body: |
    CUDA_CHECK(cudaMemset(counts, 0, bins * sizeof(unsigned)));
    for (int first = 0; first < bins; first += 12288) {
      pass_kernel<<<2, 512>>>(n, first, std::min(12288, bins - first), values, counts);
    }
    CUDA_CHECK(cudaGetLastError());

- name: lanes pool their equal values and use no shared memory
  step: 3
  helpers: |
    __global__ void pooling_kernel(int64_t n, int bins, const int* values, unsigned* counts) {
      const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
      const int value = i < n ? values[i] : -1;
      const unsigned equals = __match_any_sync(all_lanes, value);
      const bool leads = threadIdx.x % warp_size == __ffs(equals) - 1;
      if (leads && value >= 0 && value < bins) atomicAdd(&counts[value], __popc(equals));
    }
  body: |
    CUDA_CHECK(cudaMemset(counts, 0, bins * sizeof(unsigned)));
    pooling_kernel<<<n / block_size + 1, block_size>>>(n, bins, values, counts);
    CUDA_CHECK(cudaGetLastError());
