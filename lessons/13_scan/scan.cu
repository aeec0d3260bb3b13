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
  // TODO(step 1): Add values from lanes half as far apart each time.
  //   About 3 lines; see "A reduction without divergence".
  return value;
}

// The sum of `value` over the block. Every thread must call it, and thread 0 gets the sum.
__device__ unsigned sum_over_block(unsigned value) {
  // TODO(step 1): Sum each warp, then let the first warp sum those sums.
  //   About 6 lines; see "A reduction without divergence".
  return value;
}

__global__ void sum_kernel(int64_t n, const unsigned* in, unsigned* total) {
  // TODO(step 1): Sum this thread's share in a grid-stride loop, then add the block's sum to the
  //   total. About 6 lines; see "A reduction without divergence".
}

void sum_array(int64_t n, const unsigned* in, unsigned* total) {
  // TODO(step 1): Clear the total, and launch a few blocks for each multiprocessor.
  //   About 4 lines; see "A reduction without divergence".
  not_started();
}

// ---- Step 2: a block's scan ----

// The sum of `value` over this lane and the lanes before it. Every lane must call it.
__device__ unsigned inclusive_warp_scan(unsigned value) {
  // TODO(step 2): Add the value from 1, 2, 4, 8 and 16 lanes before, where there is such a lane.
  //   About 5 lines; see "A warp's scan".
  return value;
}

struct BlockSums {
  unsigned before;  // Over the threads before this one.
  unsigned total;   // Over the whole block.
};

// Every thread of the block must call it.
__device__ BlockSums scan_over_block(unsigned value) {
  BlockSums sums = {0, 0};
  // TODO(step 2): Scan each warp, and add the totals of the warps before it.
  //   About 10 lines; see "A block's scan".
  return sums;
}

__global__ void scan_segments_kernel(int64_t n, const unsigned* in, unsigned* out) {
  // TODO(step 2): Scan this block's segment, with a thread for each element.
  //   About 3 lines; see "A block's scan".
}

void scan_segments(int64_t n, const unsigned* in, unsigned* out) {
  // TODO(step 2): Launch a block for each segment.
  //   About 2 lines; see "A block's scan".
  not_started();
}

// ---- Step 3: a whole array ----

// TODO(step 3): Write two kernels. One stores each segment's sum. The other scans each segment,
//   starting from an offset that it is given.
//   About 12 lines; see "A whole array".

void scan_array(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace) {
  // TODO(step 3): Sum the segments, scan their sums, and scan each segment from its offset.
  //   About 9 lines; see "A whole array".
  not_started();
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

// TODO(step 4): Write step 3's two kernels for tiles. Step 5 can reuse two helpers: one that loads
//   a thread's quads and sums them, and one that scans and stores a warp's rows.
//   About 35 lines; see "Many elements for each thread".

void scan_coarsened(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace) {
  // TODO(step 4): Sum the tiles, scan their sums with step 3, and scan each tile from its offset.
  //   About 8 lines; see "Many elements for each thread".
  not_started();
}

// ---- Step 5, optional: one pass with look-back ----

// What a tile has told the others: a sum in the low 32 bits, and above it which sum that is.
// A status of 0 tells nothing yet.
using Status = unsigned long long;
constexpr Status has_aggregate = Status{1} << 32;  // The sum of the tile alone.
constexpr Status has_prefix = Status{2} << 32;     // The sum of the tile and all before it.

// TODO(step 5): Write the look-back, and a kernel that takes a ticket, loads that tile, looks back
//   and stores.
//   About 35 lines; see "One pass with look-back".

void scan_one_pass(int64_t n, const unsigned* in, unsigned* out, unsigned* workspace) {
  // TODO(step 5): Clear a ticket counter and a status for each tile, and launch.
  //   About 5 lines; see "One pass with look-back".
  not_started();
}
