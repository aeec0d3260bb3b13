// Products that do not fit in 32 bits, and wraps that are meant.
#include <atomic>

#include <cassert>
#include "../support.cuh"

__global__ void find_starts(size_t* starts, int per_thread) {
  // expect wide_start: error overflow "3 * 2000000000"
  const size_t start = (blockIdx.x * blockDim.x + threadIdx.x) * per_thread;
  starts[threadIdx.x] = start;
}

void wide_start(bool fault) {
  find_starts<<<1, 4>>>(Array<size_t>(4).data(), fault ? 2000000000 : 1000000000);
}

__global__ void count_cells(size_t* out, unsigned side) {
  size_t cells = 0;
  // expect assigned_later: error overflow "65536 * 65536"
  cells = side * side;
  *out = cells;
}

void assigned_later(bool fault) {
  count_cells<<<1, 1>>>(Array<size_t>(1).data(), fault ? 65536 : 65535);
}

__device__ unsigned cell_number(unsigned row, unsigned width) {
  // expect index_from_helper: error overflow "65536 * 65536"
  return row * width;
}

__global__ void mark_cells(char* cells, uint4 rows, unsigned width) {
  // expect subscript: error overflow "65536 * 65536"
  cells[rows.x * width + threadIdx.x % 2] = 1;
  // expect pointer_offset: error overflow "65536 * 65536"
  *(cells + rows.y * width) = 1;
  // expect index_in_variable: error overflow "65536 * 65536"
  const int first = rows.z * width, last = first + 1;
  cells[last] = 1;
  cells[cell_number(rows.w, width)] = 1;
}

/// Row 65536 wraps round to row 0, so the access itself is within bounds.
void mark_rows(uint4 rows) { mark_cells<<<1, 1>>>(Array<char>(2).data(), rows, 65536); }

void subscript(bool fault) { mark_rows({fault ? 65536U : 0, 0, 0, 0}); }
void pointer_offset(bool fault) { mark_rows({0, fault ? 65536U : 0, 0, 0}); }
void index_in_variable(bool fault) { mark_rows({0, 0, fault ? 65536U : 0, 0}); }
void index_from_helper(bool fault) { mark_rows({0, 0, 0, fault ? 65536U : 0}); }

#define CELL(row, col) ((row) * (width) + (col))

__global__ void mark_by_macro(char* cells, unsigned row, unsigned width) {
  // expect index_from_macro: error overflow "65536 * 65536"
  cells[CELL(row, 1)] = 1;
}

void index_from_macro(bool fault) {
  mark_by_macro<<<1, 1>>>(Array<char>(2).data(), fault ? 65536 : 0, 65536);
}

void signed_but_not_plainly(bool fault) {
  const int2 shape = {fault ? 50000 : 5, 50000};
  // expect signed_but_not_plainly: error overflow "50000 * 50000"
  const long long cells = shape.x * shape.y;
  EXPECT(cells != 0);
}

__device__ size_t twice(int /*unused*/, size_t count) { return count * 2; }

__global__ void widen(size_t* out, uint2 sides) {
  // expect wide_parameter: error overflow "65536 * 65536"
  out[0] = twice(0, sides.x * sides.x);
  // expect widened_too_late: error overflow "65536 * 65536"
  out[1] = static_cast<size_t>(sides.y * sides.y) + 1024;
}

void wide_parameter(bool fault) {
  widen<<<1, 1>>>(Array<size_t>(2).data(), {fault ? 65536U : 65535, 1});
}
void widened_too_late(bool fault) {
  widen<<<1, 1>>>(Array<size_t>(2).data(), {1, fault ? 65536U : 65535});
}

__global__ void mask_lanes(unsigned* mask, int lanes) {
  // expect long_shift: warning overflow "32 bits by 32"
  *mask = (1U << lanes) - 1;
  *mask = (1ULL << (lanes + 1)) - 1;
}

void long_shift(bool fault) { mask_lanes<<<1, 1>>>(Array<unsigned>(1).data(), fault ? 32 : 31); }

__global__ void look_up_hashes(const int* table, unsigned x, unsigned factor, unsigned head,
                               unsigned tail) {
  unsigned bucket = x * factor;
  bucket >>= 20;
  const unsigned char byte = x * factor;
  const unsigned mixed = x * factor;
  const double uniform = (x * 1664525u + 1013904223u) / 4294967296.0;
  const double scaled = static_cast<double>(x * factor) * 0x1p-32;
  assert(table[(x * 2654435761u) >> 20] + table[x * factor >> 20] + table[x * factor % 7] +
             table[(x * factor + 1) & 255] + table[bucket] + table[byte] + table[mixed % 9] +
             table[static_cast<unsigned char>(x * factor)] + table[x * factor - x * factor] +
             table[head - tail + 1] + table[(head - tail) % 8] ==
         0);
  const unsigned a = 48271;
  const double range = 1e10, named = a * x / range, affine = (x * factor + 1) / range;
  assert(uniform < 1 && scaled < 1 && named < 1 && affine < 1);
}

void hashes_as_subscripts(bool /*fault*/) {
  look_up_hashes<<<1, 1>>>(Array<int>(4096, 0).data(), 100000, 100000, 1, 2);
}

__global__ void mix(size_t* out, unsigned id, int back) {
  const unsigned mixed = id * 1664525u + 1013904223u;
  out[0] = id * 1234567;
  out[1] = id * 1664525u % 64;
  out[2] = id + back * id;
  out[3] = static_cast<int>(mixed) * 0.5F;
}

void meant_to_wrap(bool /*fault*/) { mix<<<1, 1>>>(Array<size_t>(4).data(), 100000, -1); }

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {CASE(wide_start), CASE(assigned_later), CASE(subscript), CASE(pointer_offset),
                    CASE(index_in_variable), CASE(index_from_helper), CASE(index_from_macro),
                    CASE(signed_but_not_plainly), CASE(wide_parameter), CASE(widened_too_late),
                    CASE(long_shift), CASE(hashes_as_subscripts), CASE(meant_to_wrap)});
}
