// Lesson 13: sums and prefix sums. scan.hpp says what each step must do.

#include "scan.hpp"

#include <algorithm>

#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

constexpr int block_size = segment_size;
constexpr int block_warps = block_size / warp_size;

// ---- Step 1: a reduction without divergence ----

// The sum of `value` over the warp. Every lane must call it, and every lane gets the sum.
__device__ unsigned sum_over_warp(unsigned value) {
  // STEP 1: Add values from lanes half as far apart each time.
  //   About 3 lines; see "A reduction without divergence".
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  // END STEP
  return value;
}

// The sum of `value` over the block. Every thread must call it, and thread 0 gets the sum.
__device__ unsigned sum_over_block(unsigned value) {
  // STEP 1: Sum each warp, then let the first warp sum those sums.
  //   About 6 lines; see "A reduction without divergence".
  __shared__ unsigned warp_sums[block_warps];
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  value = sum_over_warp(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();  // The first warp reads no sum until every warp has written its own.
  if (warp == 0) value = sum_over_warp(lane < block_warps ? warp_sums[lane] : 0);
  // END STEP
  return value;
}

__global__ void sum_kernel(int64_t n, const unsigned* in, unsigned* total) {
  // STEP 1: Sum this thread's share in a grid-stride loop, then add the block's sum to the total.
  //   About 6 lines; see "A reduction without divergence".
  const int64_t stride = int64_t{gridDim.x} * block_size;
  unsigned sum = 0;
#pragma unroll 8  // So that eight loads are in flight.
  for (int64_t i = int64_t{blockIdx.x} * block_size + threadIdx.x; i < n; i += stride) sum += in[i];
  sum = sum_over_block(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
  // END STEP
}

void sum_array(int64_t n, const unsigned* in, unsigned* total) {
  // STEP 1: Clear the total, and launch a few blocks for each multiprocessor.
  //   About 4 lines; see "A reduction without divergence".
  const int64_t enough_blocks = 8 * device_attribute(cudaDevAttrMultiProcessorCount);
  CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof(unsigned)));
  sum_kernel<<<std::min(ceil_div(n, block_size), enough_blocks), block_size>>>(n, in, total);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}

// ---- Step 2: a block's scan ----

// The sum of `value` over this lane and the lanes before it. Every lane must call it.
__device__ unsigned inclusive_warp_scan(unsigned value) {
  // STEP 2: Add the value from 1, 2, 4, 8 and 16 lanes before, where there is such a lane.
  //   About 5 lines; see "A warp's scan".
  const int lane = threadIdx.x % warp_size;
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, distance);
    if (lane >= distance) value += earlier;
  }
  // END STEP
  return value;
}

struct BlockSums {
  unsigned before;  // Over the threads before this one.
  unsigned total;   // Over the whole block.
};

// Every thread of the block must call it.
__device__ BlockSums scan_over_block(unsigned value) {
  BlockSums sums = {0, 0};
  // STEP 2: Scan each warp, and add the totals of the warps before it.
  //   About 10 lines; see "A block's scan".
  __shared__ unsigned warp_totals[block_warps];
  const int warp = threadIdx.x / warp_size;
  const unsigned inclusive = inclusive_warp_scan(value);
  if (threadIdx.x % warp_size == warp_size - 1) warp_totals[warp] = inclusive;
  __syncthreads();  // No thread reads a warp's total until that warp has written it.
  sums.before = inclusive - value;
  for (int other = 0; other < block_warps; ++other) {
    const unsigned warp_total = warp_totals[other];
    if (other < warp) sums.before += warp_total;
    sums.total += warp_total;
  }
  // END STEP
  return sums;
}

__global__ void scan_segments_kernel(int64_t n, const unsigned* in, unsigned* out) {
  // STEP 2: Scan this block's segment, with a thread for each element.
  //   About 3 lines; see "A block's scan".
  const int64_t i = int64_t{blockIdx.x} * block_size + threadIdx.x;
  // Threads past the end must still reach the shuffles and the barrier, so they offer zero.
  const unsigned before = scan_over_block(i < n ? in[i] : 0).before;
  if (i < n) out[i] = before;
  // END STEP
}

void scan_segments(int64_t n, const unsigned* in, unsigned* out) {
  // STEP 2: Launch a block for each segment.
  //   About 2 lines; see "A block's scan".
  scan_segments_kernel<<<ceil_div(n, segment_size), block_size>>>(n, in, out);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}

// ---- Step 3: a whole array ----

// STEP 3: Write two kernels. One stores each segment's sum. The other scans each segment,
//   starting from an offset that it is given.
//   About 12 lines; see "A whole array".
__global__ void segment_sums_kernel(int64_t n, const unsigned* in, unsigned* sums) {
  const int64_t i = int64_t{blockIdx.x} * block_size + threadIdx.x;
  const unsigned sum = sum_over_block(i < n ? in[i] : 0);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void scan_from_offsets_kernel(int64_t n, const unsigned* in, const unsigned* offsets,
                                         unsigned* out) {
  const int64_t i = int64_t{blockIdx.x} * block_size + threadIdx.x;
  const unsigned offset = offsets[blockIdx.x];
  const unsigned before = scan_over_block(i < n ? in[i] : 0).before;
  if (i < n) out[i] = offset + before;
}
// END STEP

void scan_array(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace) {
  // STEP 3: Sum the segments, scan their sums, and scan each segment from its offset.
  //   About 9 lines; see "A whole array".
  if (n <= segment_size) return scan_segments(n, in, out);

  const int64_t segments = ceil_div(n, segment_size);
  unsigned* sums = workspace;
  unsigned* offsets = sums + segments;
  segment_sums_kernel<<<segments, block_size>>>(n, in, sums);
  CUDA_CHECK(cudaGetLastError());
  scan_array(segments, sums, offsets, /*workspace=*/offsets + segments);
  scan_from_offsets_kernel<<<segments, block_size>>>(n, in, offsets, out);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}

// ---- Step 4, optional: many elements for each thread ----

// A quad is four neighbouring elements. A row is 32 quads, one for each lane of a warp.
constexpr int row_size = 4 * warp_size;
constexpr int warp_rows = 8;
constexpr int tile_size = block_warps * warp_rows * row_size;

// Where this thread's quad starts, in one of its warp's rows.
__device__ int64_t quad_start(int64_t tile, int row) {
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  return tile * tile_size + ((warp * warp_rows + row) * row_size + 4 * lane);
}

// Elements i to i + 3, as if zeros lay beyond the end. i is a multiple of 4.
__device__ uint4 load_quad(int64_t n, const unsigned* in, int64_t i) {
  if (i + 4 <= n) return *reinterpret_cast<const uint4*>(in + i);
  return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

// Stores those of elements i to i + 3 that exist.
__device__ void store_quad(int64_t n, unsigned* out, int64_t i, uint4 quad) {
  if (i + 4 <= n) {
    *reinterpret_cast<uint4*>(out + i) = quad;
  } else {
    if (i < n) out[i] = quad.x;
    if (i + 1 < n) out[i + 1] = quad.y;
    if (i + 2 < n) out[i + 2] = quad.z;
  }
}

// STEP 4: Write step 3's two kernels for tiles. Step 5 can reuse two helpers: one that loads a
//   thread's quads and sums them, and one that scans and stores a warp's rows.
//   About 35 lines; see "Many elements for each thread".
__device__ unsigned sum_of(uint4 quad) { return quad.x + quad.y + quad.z + quad.w; }

// Fills `quads` with this thread's share of a tile, and returns their sum.
__device__ unsigned load_rows(int64_t n, const unsigned* in, int64_t tile, uint4* quads) {
#pragma unroll
  for (int row = 0; row < warp_rows; ++row) quads[row] = load_quad(n, in, quad_start(tile, row));
  unsigned sum = 0;
#pragma unroll
  for (int row = 0; row < warp_rows; ++row) sum += sum_of(quads[row]);
  return sum;
}

// Lane 0's `offset` is the sum of everything before the warp's first row.
__device__ void scan_rows(int64_t n, unsigned* out, int64_t tile, const uint4* quads,
                          unsigned offset) {
  unsigned carry = __shfl_sync(all_lanes, offset, 0);
#pragma unroll
  for (int row = 0; row < warp_rows; ++row) {
    const uint4 quad = quads[row];
    const unsigned inclusive = inclusive_warp_scan(sum_of(quad));
    const unsigned x = carry + inclusive - sum_of(quad);
    const unsigned y = x + quad.x;
    const unsigned z = y + quad.y;
    store_quad(n, out, quad_start(tile, row), make_uint4(x, y, z, z + quad.z));
    carry += __shfl_sync(all_lanes, inclusive, warp_size - 1);
  }
}

__global__ void tile_sums_kernel(int64_t n, const unsigned* in, unsigned* sums) {
  uint4 quads[warp_rows];
  const unsigned sum = sum_over_block(load_rows(n, in, blockIdx.x, quads));
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void scan_tiles_kernel(int64_t n, const unsigned* in, const unsigned* offsets,
                                  unsigned* out) {
  uint4 quads[warp_rows];
  const unsigned before = scan_over_block(load_rows(n, in, blockIdx.x, quads)).before;
  scan_rows(n, out, blockIdx.x, quads, offsets[blockIdx.x] + before);
}
// END STEP

void scan_coarsened(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace) {
  // STEP 4: Sum the tiles, scan their sums with step 3, and scan each tile from its offset.
  //   About 8 lines; see "Many elements for each thread".
  const int64_t tiles = ceil_div(n, tile_size);
  unsigned* sums = workspace;
  unsigned* offsets = sums + tiles;
  tile_sums_kernel<<<tiles, block_size>>>(n, in, sums);
  CUDA_CHECK(cudaGetLastError());
  scan_array(tiles, sums, offsets, /*workspace=*/offsets + tiles);
  scan_tiles_kernel<<<tiles, block_size>>>(n, in, offsets, out);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}

// ---- Step 5, optional: one pass with look-back ----

// What a tile has told the others: a sum in the low 32 bits, and above it which sum that is.
// A status of 0 tells nothing yet.
using Status = unsigned long long;
constexpr Status has_aggregate = Status{1} << 32;  // The sum of the tile alone.
constexpr Status has_prefix = Status{2} << 32;     // The sum of the tile and all before it.

// STEP 5: Write the look-back, and a kernel that takes a ticket, loads that tile, looks back
//   and stores.
//   About 35 lines; see "One pass with look-back".
// The sum of all the tiles before `tile`. One whole warp calls it.
__device__ unsigned look_back(const volatile Status* statuses, int tile) {
  const int lane = threadIdx.x % warp_size;
  unsigned sum = 0;
  for (int other = tile - 1 - lane;; other -= warp_size) {
    Status status = other < 0 ? has_prefix : 0;  // Before tile 0 lies a prefix of zero.
    while (status == 0) status = statuses[other];
    const unsigned prefix_lanes = __ballot_sync(all_lanes, status >= has_prefix);
    // The nearest prefix already includes all that the lanes beyond it have read.
    const bool is_needed = prefix_lanes == 0 || lane < __ffs(prefix_lanes);
    if (is_needed) sum += static_cast<unsigned>(status);
    if (prefix_lanes != 0) return sum_over_warp(sum);
  }
}

__global__ void __launch_bounds__(block_size)
    one_pass_kernel(int64_t n, const unsigned* in, unsigned* out, unsigned* tickets,
                    Status* statuses) {
  __shared__ int tile;
  __shared__ unsigned tile_offset;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();  // No thread reads the ticket until it has been drawn.

  uint4 quads[warp_rows];
  const BlockSums sums = scan_over_block(load_rows(n, in, tile, quads));
  if (threadIdx.x == 0) atomicExch(&statuses[tile], has_aggregate | sums.total);
  if (threadIdx.x < warp_size) {
    const unsigned offset = look_back(statuses, tile);
    if (threadIdx.x == 0) {
      atomicExch(&statuses[tile], has_prefix | (offset + sums.total));
      tile_offset = offset;
    }
  }
  __syncthreads();  // No warp reads the offset until the look-back has found it.
  scan_rows(n, out, tile, quads, tile_offset + sums.before);
}
// END STEP

void scan_one_pass(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace) {
  // STEP 5: Clear a ticket counter and a status for each tile, and launch.
  //   About 5 lines; see "One pass with look-back".
  const int64_t tiles = ceil_div(n, tile_size);
  // The ticket counter takes the room of one status, which keeps the others aligned.
  Status* statuses = reinterpret_cast<Status*>(workspace) + 1;
  CUDA_CHECK(cudaMemsetAsync(workspace, 0, (1 + tiles) * sizeof(Status)));
  one_pass_kernel<<<tiles, block_size>>>(n, in, out, /*tickets=*/workspace, statuses);
  CUDA_CHECK(cudaGetLastError());
  // END STEP: not_started();
}
