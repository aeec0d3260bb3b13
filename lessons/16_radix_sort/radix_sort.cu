// Lesson 16: sort pairs by their keys. radix_sort.hpp says what each step must do.

#include "radix_sort.hpp"

#include <algorithm>

#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

constexpr int block_size = 256;
constexpr int block_warps = block_size / warp_size;

__device__ int my_lane() { return threadIdx.x % warp_size; }
__device__ int my_warp() { return threadIdx.x / warp_size; }

// ---- Given: scans, as in lesson 13 ----

// The sum of `count` over the threads before this one. Every thread of the block must call it.
__device__ unsigned exclusive_block_scan(unsigned count) {
  __shared__ unsigned of_warp[block_warps];
  unsigned running = count;
  for (int gap = 1; gap < warp_size; gap *= 2) {
    const unsigned behind = __shfl_up_sync(all_lanes, running, gap);
    running += my_lane() >= gap ? behind : 0;
  }
  if (my_lane() == warp_size - 1) of_warp[my_warp()] = running;
  __syncthreads();  // Every warp's total is written before any is read.
  for (int warp = 0; warp < my_warp(); ++warp) running += of_warp[warp];
  __syncthreads();  // And all are read before the next call overwrites them.
  return running - count;
}

// The table is cut into ranges, with a block for each.
constexpr int most_ranges = 1024;
__device__ unsigned range_totals[most_ranges];

__global__ void range_totals_kernel(int size, int range_size, const unsigned* table) {
  const int first = blockIdx.x * range_size;
  const int end = min(size, first + range_size);
  unsigned mine = 0;
  for (int i = first + threadIdx.x; i < end; i += block_size) mine += table[i];
  const unsigned others = exclusive_block_scan(mine);
  if (threadIdx.x == block_size - 1) range_totals[blockIdx.x] = others + mine;
}

__global__ void scan_ranges_kernel(int size, int range_size, unsigned* table) {
  __shared__ unsigned carry;
  const auto scan_from = [&](unsigned start, unsigned count) {
    start += exclusive_block_scan(count);
    if (threadIdx.x == block_size - 1) carry = start + count;
    __syncthreads();  // The carry is written before the next call's `start` is read from it.
    return start;
  };
  unsigned earlier = 0;
  for (unsigned i = threadIdx.x; i < blockIdx.x; i += block_size) earlier += range_totals[i];
  scan_from(0, earlier);

  const int first = blockIdx.x * range_size + threadIdx.x;
  for (int i = first; i < first + range_size; i += block_size) {
    const unsigned start = scan_from(carry, i < size ? table[i] : 0);
    if (i < size) table[i] = start;
  }
}

// Replaces each of the first `size` counts in `table` by the sum of those before it.
void exclusive_scan(int size, unsigned* table) {
  const int range_size = ceil_div(size, most_ranges * block_size) * block_size;
  const int ranges = ceil_div(size, range_size);
  if (ranges > 1) range_totals_kernel<<<ranges, block_size>>>(size, range_size, table);
  scan_ranges_kernel<<<ranges, block_size>>>(size, range_size, table);
  CUDA_CHECK(cudaGetLastError());
}

// ---- Step 1: split by a bit ----

// How many of the lanes in the mask `lanes` come before this one.
__device__ int count_before_me(unsigned lanes) {
  // TODO(step 1): Keep only the bits below this lane's own.
  //   About 1 line; see "Ballots".
  return __popc(lanes);
}

__global__ void count_bits_kernel(int n, int bit, const unsigned* keys, unsigned* counts) {
  // TODO(step 1): With a thread for each key, count this block's zeros and ones into the table.
  //   About 8 lines; see "Count, scan, scatter".
}

__global__ void scatter_bits_kernel(int n, int bit, const unsigned* keys, const unsigned* values,
                                    const unsigned* starts, unsigned* out_keys,
                                    unsigned* out_values) {
  // TODO(step 1): Rank this thread's key among its block's keys with the same bit, and store its
  //   pair. About 14 lines; see "Ballots".
}

void split_by_bit(int n, int bit, const unsigned* keys, const unsigned* values, unsigned* out_keys,
                  unsigned* out_values, unsigned* table) {
  // TODO(step 1): Count, scan and scatter.
  //   About 5 lines; see "Count, scan, scatter".
  not_started();
}

// ---- Step 2: split by a digit ----

constexpr int digit_bits = 8;
constexpr int radix = 1 << digit_bits;
static_assert(block_size == radix, "thread d looks after digit d");

// A row is 32 neighbouring keys, one for each lane of a warp.
constexpr int warp_rows = 32;
constexpr int tile_size = block_warps * warp_rows * warp_size;

__device__ unsigned digit_of(unsigned key, int shift) { return (key >> shift) % radix; }

// The index of this thread's pair, in one of its warp's rows of a tile.
__device__ int index_of(int tile, int row) {
  return tile * tile_size + (my_warp() * warp_rows + row) * warp_size + my_lane();
}

// Fills `mine` with this thread's element of each row. Past the end it supplies the largest key,
// which a stable split leaves after every real one.
__device__ void load_rows(int n, int tile, const unsigned* array, unsigned* mine) {
  const int first = index_of(tile, 0);
#pragma unroll
  for (int row = 0; row < warp_rows; ++row) {
    mine[row] = row * warp_size < n - first ? (array + first)[row * warp_size] : 0xffffffff;
  }
}

// A histogram of each tile, as in lesson 14. Digit d's count goes to counts[d * tiles + tile].
// The last tile's padding is counted too, in the table's last entry, which a scan adds to no other.
__global__ void count_digits_kernel(int n, int shift, const unsigned* keys, unsigned* counts) {
  __shared__ unsigned bins[radix];
  unsigned my_keys[warp_rows];
  load_rows(n, blockIdx.x, keys, my_keys);
  bins[threadIdx.x] = 0;
  __syncthreads();  // No thread counts into a bin until it is clear.
#pragma unroll
  for (int row = 0; row < warp_rows; ++row) atomicAdd(&bins[digit_of(my_keys[row], shift)], 1);
  __syncthreads();  // No bin is stored until every key is counted.
  counts[threadIdx.x * gridDim.x + blockIdx.x] = bins[threadIdx.x];
}

// The mask of the lanes whose digit equals this lane's. Every lane must call it.
__device__ unsigned peers_of(unsigned digit) {
  unsigned peers = all_lanes;
  // TODO(step 2): For each bit of the digit, drop the lanes that differ from this one.
  //   About 5 lines; see "Peers".
  return peers;
}

// Sets ranks[row] to how many of the warp's keys come before my_keys[row] and have its digit.
// `seen` is the warp's own `radix` counters in shared memory, which end as its histogram.
__device__ void rank_in_warp(const unsigned* my_keys, int shift, unsigned* seen, unsigned* ranks) {
  // TODO(step 2): Clear the counters. Then rank each row, and add it to the counters.
  //   About 12 lines; see "A counter for each warp and digit".
}

// Turns the warps' counts of this thread's digit into their starts, the first of which is `start`.
__device__ void counts_to_starts(unsigned (*of_warp)[radix], unsigned start) {
  // TODO(step 2): Scan down this thread's column.
  //   About 5 lines; see "A counter for each warp and digit".
}

__global__ void scatter_digits_kernel(int n, int shift, const unsigned* keys,
                                      const unsigned* values, const unsigned* starts,
                                      unsigned* out_keys, unsigned* out_values) {
  // TODO(step 2): Load, rank, find where each warp's keys of each digit start, and store the pairs.
  //   About 16 lines; see "A counter for each warp and digit".
}

void split_by_digit(int n, int shift, const unsigned* keys, const unsigned* values,
                    unsigned* out_keys, unsigned* out_values, unsigned* table) {
  // TODO(step 2): Count, scan and scatter.
  //   About 5 lines; see "Eight bits at a time".
  not_started();
}

// ---- Step 3: ranking in shared memory ----

struct SharedTile {
  unsigned of_warp[block_warps][radix];  // As in step 2.
  unsigned staged[tile_size];            // The keys in the order of their digits, then the values.
  int moves[radix];  // From a digit's start in `staged` to its start in the output.
};

// Ranks the keys within their warps, and returns the tile's count of this thread's digit.
__device__ unsigned rank_and_count(const unsigned* my_keys, int shift, SharedTile& shared,
                                   unsigned* ranks) {
  unsigned count = 0;
  // TODO(step 3): Rank as in step 2, and sum this thread's column.
  //   About 3 lines; see "Ranking in shared memory".
  return count;
}

// Turns `ranks` within the warp into ranks within the tile, and puts each key there in `staged`.
// `start` is where this thread's digit starts in the tile.
__device__ void stage_keys(const unsigned* my_keys, int shift, int start, SharedTile& shared,
                           unsigned* ranks) {
  // TODO(step 3): Scatter as in step 2, but into shared memory.
  //   About 7 lines; see "Ranking in shared memory".
}

// Copies the first `pairs` staged keys to the output, and sends their values the same way.
// The caller has just filled `staged` and `moves`.
__device__ void store_runs(int pairs, int shift, const unsigned* my_values, const unsigned* ranks,
                           SharedTile& shared, unsigned* out_keys, unsigned* out_values) {
  // TODO(step 3): Copy the keys out, and remember their places. Then stage and copy the values.
  //   About 18 lines; see "Ranking in shared memory".
}

// The bounds keep nvcc to so few registers that two blocks fit on a multiprocessor.
__global__ void __launch_bounds__(block_size, 2)
    scatter_coalesced_kernel(int n, int shift, const unsigned* keys, const unsigned* values,
                             const unsigned* starts, unsigned* out_keys, unsigned* out_values) {
  __shared__ SharedTile shared;
  const int tile = blockIdx.x;
  unsigned my_keys[warp_rows];
  unsigned my_values[warp_rows];
  unsigned ranks[warp_rows];
  load_rows(n, tile, keys, my_keys);
  const int start_in_output = starts[threadIdx.x * gridDim.x + tile];
  const int start_in_tile = exclusive_block_scan(rank_and_count(my_keys, shift, shared, ranks));
  stage_keys(my_keys, shift, start_in_tile, shared, ranks);
  load_rows(n, tile, values, my_values);  // Only now, when the keys' registers are free.
  shared.moves[threadIdx.x] = start_in_output - start_in_tile;
  store_runs(n - tile * tile_size, shift, my_values, ranks, shared, out_keys, out_values);
}

void split_coalesced(int n, int shift, const unsigned* keys, const unsigned* values,
                     unsigned* out_keys, unsigned* out_values, unsigned* table) {
  // TODO(step 3): Count and scan as in step 2, and scatter with the new kernel.
  //   About 5 lines; see "Ranking in shared memory".
  not_started();
}

// ---- Step 4: the whole sort ----

void sort_pairs(int n, const unsigned* keys, const unsigned* values, unsigned* out_keys,
                unsigned* out_values, unsigned* spare_keys, unsigned* spare_values,
                unsigned* table) {
  // TODO(step 4): Split by each of the four digits, so that the last pass ends in the outputs.
  //   About 4 lines; see "The whole sort".
  not_started();
}

// ---- Step 5, optional: one sweep ----

constexpr int passes = 32 / digit_bits;

// Adds to digit_starts[pass * radix + d] how many keys have a digit below d in that pass. A sum of
// scans is the scan of the sums, so each block scans its own histograms.
__global__ void digit_starts_kernel(int n, const unsigned* keys, unsigned* digit_starts) {
  __shared__ unsigned bins[passes][radix];
  for (int pass = 0; pass < passes; ++pass) bins[pass][threadIdx.x] = 0;
  __syncthreads();  // No thread counts into a bin until it is clear.
  for (int tile = blockIdx.x; tile * tile_size < n; tile += gridDim.x) {
    unsigned my_keys[warp_rows];
    load_rows(n, tile, keys, my_keys);
#pragma unroll
    for (const unsigned key : my_keys) {
      for (int pass = 0; pass < passes; ++pass) {
        atomicAdd(&bins[pass][digit_of(key, pass * digit_bits)], 1);
      }
    }
  }
  __syncthreads();  // No bin is scanned until every key is counted.
  for (int pass = 0; pass < passes; ++pass) {
    const unsigned below = exclusive_block_scan(bins[pass][threadIdx.x]);
    atomicAdd(&digit_starts[pass * radix + threadIdx.x], below);
  }
}

// Finds where each digit starts in each pass's output. `digit_starts` must hold zeros.
void find_digit_starts(int n, const unsigned* keys, unsigned* digit_starts) {
  const int64_t enough_blocks = 4 * device_attribute(cudaDevAttrMultiProcessorCount);
  const int blocks = std::min(ceil_div(n, tile_size), enough_blocks);
  digit_starts_kernel<<<blocks, block_size>>>(n, keys, digit_starts);
  CUDA_CHECK(cudaGetLastError());
}

// A status is a count in the low 30 bits, and above it which count that is. 0 tells nothing yet.
constexpr unsigned has_aggregate = 1u << 30;  // The digit's count in the tile alone.
constexpr unsigned has_prefix = 2u << 30;     // Its count in the tile and all before it.

// TODO(step 5): Write step 3's kernel again, with a ticket for its tile and a look-back for its
//   starts. About 30 lines; see "One sweep".

void sort_one_sweep(int n, const unsigned* keys, const unsigned* values, unsigned* out_keys,
                    unsigned* out_values, unsigned* spare_keys, unsigned* spare_values,
                    unsigned* table) {
  // TODO(step 5): Share out the table and clear it. Find the digits' starts, and launch once a
  //   pass. About 15 lines; see "One sweep".
  not_started();
}
