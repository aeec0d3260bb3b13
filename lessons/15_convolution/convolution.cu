// Lesson 15: filter an image, and diffuse a volume. convolution.hpp says what each step must do.

#include "convolution.hpp"

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

constexpr int block_cols = 64;
constexpr int block_rows = 4;
constexpr int block_size = block_cols * block_rows;
constexpr int max_side = 2 * max_radius + 1;

// The index from 0 to size - 1 that is nearest to i.
__device__ int nearest(int i, int size) { return min(max(i, 0), size - 1); }

// A pixel of the image, or beyond an edge the nearest one.
__device__ float pixel_at(const float* image, int height, int width, int row, int col) {
  return image[int64_t{nearest(row, height)} * width + nearest(col, width)];
}

// ---- Step 1: a filter in constant memory ----

// TODO(step 1): Declare room for the largest filter in constant memory, and write a function that
//   copies a filter there. Later steps use both.
//   About 6 lines; see "Constant memory".

__global__ void direct_kernel(int height, int width, int radius, const float* in, float* out) {
  // TODO(step 1): Add up this thread's pixel, weight by weight.
  //   About 11 lines; see "A weighted sum of neighbours".
}

void convolve_direct(int height, int width, int radius, const float* filter, const float* in,
                     float* out) {
  // TODO(step 1): Copy the filter, and launch a thread for each pixel.
  //   About 4 lines; see "Constant memory".
  not_started();
}

// ---- Step 2: tiles with halos ----

__global__ void tiled_kernel(int height, int width, int radius, const float* in, float* out) {
  // TODO(step 2): Load the block's tile and its halo together, and then add up from shared memory.
  //   About 20 lines; see "Tiles with halos".
}

void convolve_tiled(int height, int width, int radius, const float* filter, const float* in,
                    float* out) {
  // TODO(step 2): Copy the filter, and launch as in step 1.
  //   About 4 lines; see "Tiles with halos".
  not_started();
}

// ---- Step 3: reuse in registers ----

constexpr int strip_rows = 16;  // The pixels of one thread, one below the other.

// The 4 tells nvcc how many blocks a multiprocessor should hold, so that it is free with registers.
template <int Radius>
__global__ void __launch_bounds__(block_size, 4)
    strips_kernel(int height, int width, const float* __restrict__ in, float* __restrict__ out) {
  // TODO(step 3): Load a taller tile. Then, for each column of the filter, read the pixels under
  //   the strip into an array once, and add them to all of its sums.
  //   About 40 lines; see "A strip for each thread".
}

void convolve_strips(int height, int width, int radius, const float* filter, const float* in,
                     float* out) {
  // TODO(step 3): Copy the filter, pick the kernel for this radius, and launch a thread for each
  //   strip. About 8 lines; see "A strip for each thread".
  not_started();
}

// ---- Step 4: a 3D stencil ----

constexpr int march_cols = 128;  // The shape of a block.
constexpr int march_rows = 4;
constexpr int march_planes = 16;  // The cells of one thread, one behind the other.

__global__ void __launch_bounds__(march_cols* march_rows)
    diffuse_kernel(int depth, int height, int width, float rate, const float* __restrict__ in,
                   float* __restrict__ out) {
  // TODO(step 4): March through this block's planes, with three cells of the thread's line in
  //   registers. About 22 lines; see "March through a volume".
}

void diffuse(int depth, int height, int width, float rate, const float* in, float* out) {
  // TODO(step 4): Launch a grid whose z counts the marches.
  //   About 4 lines; see "March through a volume".
  not_started();
}

// ---- Step 5, optional: sixteen bytes at a time ----

// A quad is four pixels side by side, and a thread's patch is a few quads, one below the other.
constexpr int patch_rows = 4;
constexpr int patches_across = 32;  // The shape of a block.
constexpr int patches_down = block_size / patches_across;

// Stores what lies inside the image of a quad that starts there, at a column that 4 divides.
__device__ void store_quad(float* image, int width, int row, int col, float4 quad) {
  float* const start = image + int64_t{row} * width + col;
  if (width % 4 == 0) {
    *reinterpret_cast<float4*>(start) = quad;
    return;
  }
  start[0] = quad.x;
  if (col + 1 < width) start[1] = quad.y;
  if (col + 2 < width) start[2] = quad.z;
  if (col + 3 < width) start[3] = quad.w;
}

// TODO(step 5): Write a kernel whose tile is made of float4s, and whose threads each compute a
//   patch. About 55 lines; see "Sixteen bytes at a time".

void convolve_quads(int height, int width, int radius, const float* filter, const float* in,
                    float* out) {
  // TODO(step 5): Copy the filter, and launch as in step 3, with a thread for each patch.
  //   About 9 lines; see "Sixteen bytes at a time".
  not_started();
}
