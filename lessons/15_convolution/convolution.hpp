/// @file
/// Lesson 15's contract. Each `convolve` step lays a square filter of side 2 × radius + 1 over
/// every pixel of an image. With i and j from 0 to 2 × radius,
///
///     out[row][col] = the sum of filter[i][j] × in[row + i - radius][col + j - radius]
///
/// A place beyond an edge has the value of the nearest one inside. All arrays are row-major, lie on
/// the device, start on a 16-byte boundary and do not overlap. Each size is from 1 to 65,535, so an
/// array may have more than 2^31 elements. `out` starts with garbage in it. The filter differs from
/// call to call. A step may return while its kernel is still running.
#pragma once

/// The radius is from 1 to this, so filters are from 3 × 3 to 15 × 15.
constexpr int max_radius = 7;

/// Step 1: one thread for each pixel, with the filter in constant memory.
void convolve_direct(int height, int width, int radius, const float* filter, const float* in,
                     float* out);

/// Step 2: each block loads its tile of the image, and the halo round it, into shared memory.
void convolve_tiled(int height, int width, int radius, const float* filter, const float* in,
                    float* out);

/// Step 3: each thread computes a strip of pixels, and reuses in registers what it reads.
void convolve_strips(int height, int width, int radius, const float* filter, const float* in,
                     float* out);

/// Step 4: one moment of heat's flow through a volume of depth × height × width cells. Edges are as
/// above, and cell (z, row, col) is element (z × height + row) × width + col.
///
///     out = in + rate × (the sum of the cell's six neighbours - 6 × in)
void diffuse(int depth, int height, int width, float rate, const float* in, float* out);

/// Step 5, optional: each thread computes a patch four pixels wide, and reads 16 bytes at a time.
void convolve_quads(int height, int width, int radius, const float* filter, const float* in,
                    float* out);
