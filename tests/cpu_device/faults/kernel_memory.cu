// A kernel touches memory that it must not, or that holds nothing yet.
#include "../support.cuh"

__global__ void shift(const float* in, float* out, bool fault) {
  const int i = threadIdx.x;
  // expect negative_index: error out-of-bounds "in[-1], before the start"
  out[i] = fault || i > 0 ? in[i - 1] : 0;
}

void negative_index(bool fault) {
  Array<float> in(32, 1), out(32);
  shift<<<1, 32>>>(in.data(), out.data(), fault);
}

__global__ void unsigned_shift(const float* in, float* out, bool fault) {
  // expect wrapped_index: error out-of-bounds "far from any buffer"
  out[threadIdx.x] = fault || threadIdx.x > 0 ? in[threadIdx.x - 1] : 0;
}

void wrapped_index(bool fault) {
  Array<float> in(32, 1), out(32);
  unsigned_shift<<<1, 32>>>(in.data(), out.data(), fault);
}

__global__ void fill_tile(int width) {
  __shared__ double tile[4][8];
  // expect inner_index: error out-of-bounds "index 8 in tile[threadIdx.y][x]"
  for (int x = threadIdx.x; x < width; x += 8) tile[threadIdx.y][x] = 0;
}

void inner_index(bool fault) { fill_tile<<<1, dim3(8, 4)>>>(fault ? 9 : 8); }

__global__ void fill_registers(float* out, int count) {
  float sums[4] = {};
  // expect local_array: error out-of-bounds "index 4 in sums[i]"
  for (int i = 0; i < count; ++i) sums[i] = i;
  *out = sums[3];
}

void local_array(bool fault) { fill_registers<<<1, 1>>>(Array<float>(1).data(), fault ? 5 : 4); }

__global__ void fill_dynamic() {
  extern __shared__ float slots[];
  // expect dynamic_size_in_elements: error out-of-bounds "slots[16]"
  slots[threadIdx.x] = 0;
}

void dynamic_size_in_elements(bool fault) { fill_dynamic<<<1, 64, fault ? 64 : 256>>>(); }

__device__ float4 twice(float4 v) { return {2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w}; }

__global__ void double_wide(const float* in, float* out) {
  const float4* wide = reinterpret_cast<const float4*>(in);
  // expect wide_tail: error out-of-bounds "in[6]"
  // expect wide_offset: error misaligned "4 bytes past a multiple of 16"
  const float4 result = twice(wide[threadIdx.x]);
  reinterpret_cast<float4*>(out)[threadIdx.x] = result;
}

void wide_tail(bool fault) {
  Array<float> in(fault ? 6 : 8, 1), out(8);
  double_wide<<<1, 2>>>(in.data(), out.data());
}

void wide_offset(bool fault) {
  Array<float> in(12, 1), out(8);
  double_wide<<<1, 2>>>(in.data() + (fault ? 1 : 4), out.data());
}

template <typename Vector>
__global__ void store_made(float* out, Vector value) {
  const auto same = [](Vector vector) { return vector; };
  // expect made_vector_offset: error misaligned "8 bytes past a multiple of 16"
  *reinterpret_cast<Vector*>(out) = same(value);
}

/// The same four floats need no more than a float's alignment.
struct FourFloats {
  float x, y, z, w;
};

void made_vector_offset(bool fault) {
  Array<float> out(8);
  store_made<<<1, 1>>>(out.data() + 1, FourFloats{});
  store_made<<<1, 1>>>(out.data() + (fault ? 2 : 4), float4{});
}

struct Matrix {
  float* elements;
};

__global__ void clear(Matrix matrix) {
  // expect host_pointer_in_struct: error wrong-memory "writes host memory"
  // expect null_pointer: error wrong-memory "null pointer"
  // expect use_after_free: error wrong-memory "which was freed at kernel_memory.cu"
  matrix.elements[threadIdx.x] = 0;
}

void host_pointer_in_struct(bool fault) {
  float on_host[4];
  Array<float> on_device(4);
  clear<<<1, 4>>>({fault ? on_host : on_device.data()});
}

void null_pointer(bool fault) {
  Array<float> on_device(4);
  clear<<<1, 4>>>({fault ? nullptr : on_device.data()});
}

void use_after_free(bool fault) {
  Matrix matrix;
  cudaMalloc(&matrix.elements, 16);
  if (fault) cudaFree(matrix.elements);
  clear<<<1, 4>>>(matrix);
  if (!fault) cudaFree(matrix.elements);
}

__constant__ float weights[3];

__global__ void weigh(float* out, const float* table) {
  // expect past_constant: error out-of-bounds "weights[3]"
  out[threadIdx.x] = table[threadIdx.x];
}

void past_constant(bool fault) {
  void* table = nullptr;
  cudaGetSymbolAddress(&table, weights);
  weigh<<<1, fault ? 4 : 3>>>(Array<float>(4).data(), static_cast<float*>(table));
}

__global__ void sum_tile(float* out, int n, bool fault) {
  __shared__ float tile[8];
  if (threadIdx.x < n || !fault) tile[threadIdx.x] = threadIdx.x < n;
  __syncthreads();
  // expect ragged_tile: error uninitialized "tile[5]"
  out[threadIdx.x] = tile[threadIdx.x] + 1;
}

void ragged_tile(bool fault) { sum_tile<<<1, 8>>>(Array<float>(8).data(), 5, fault); }

__global__ void count_in_block(int* out, bool fault) {
  __shared__ int count;
  if (threadIdx.x == 0 && (!fault || blockIdx.x == 0)) count = 0;
  __syncthreads();
  // expect shared_from_last_block: error uninitialized "block 1 atomically updates count,"
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = count;
}

void shared_from_last_block(bool fault) { count_in_block<<<2, 4>>>(Array<int>(2).data(), fault); }

__global__ void add_one(unsigned long long* total) {
  // expect upload_of_unset: error uninitialized "host memory that was never set"
  // expect half_cleared: error uninitialized "total[0]"
  // expect copy_of_unwritten: error uninitialized "total[0]"
  // expect managed_not_cleared: error uninitialized "total[0]"
  atomicAdd(total, 1ULL);
}

void half_cleared(bool fault) {
  Array<unsigned long long> total(1);
  cudaMemset(total.data(), 0, fault ? sizeof(int) : sizeof(long long));
  add_one<<<1, 2>>>(total.data());
}

void copy_of_unwritten(bool fault) {
  Array<unsigned long long> zero(1), total(1, 7);
  if (!fault) cudaMemset(zero.data(), 0, 8);
  cudaMemcpy(total.data(), zero.data(), 8, cudaMemcpyDeviceToDevice);
  add_one<<<1, 2>>>(total.data());
}

void upload_of_unset(bool fault) {
  Array<unsigned long long> total(1);
  void* zero = fault ? std::malloc(8) : std::calloc(1, 8);
  cudaMemcpy(total.data(), zero, 8, cudaMemcpyHostToDevice);
  add_one<<<1, 2>>>(total.data());
  std::free(zero);
}

void managed_not_cleared(bool fault) {
  unsigned long long* total = nullptr;
  cudaMallocManaged(&total, sizeof *total);
  if (!fault) *total = 0;
  add_one<<<1, 2>>>(total);
  cudaFree(total);
}

__global__ void number(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

void grid_rounded_down(bool fault) {
  Array<int> out(96);
  number<<<fault ? 2 : 3, 32>>>(out.data());
  int sum = 0;
  // expect grid_rounded_down: error uninitialized "copied from out[64]"
  for (const int value : out.values()) sum ^= value;
  EXPECT(fault || sum == 0);
}

__device__ float partials[4];
__global__ void clear(float* values) { values[threadIdx.x] = 0; }

void variable_as_argument(bool fault) {
  float* address = partials;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&address), partials);
  // expect variable_as_argument: error wrong-memory "cudaGetSymbolAddress"
  if (fault) clear<<<1, 4>>>(partials);
  clear<<<1, 4>>>(address);
}

__global__ void copy_referred(const int& value, int* out) {
  // expect reference_to_host: error wrong-memory "host memory"
  *out = value;
}

void reference_to_host(bool fault) {
  const int on_host = 1;
  const Array<int> on_device(1, 1);
  copy_referred<<<1, 1>>>(fault ? on_host : *on_device.data(), Array<int>(1).data());
}

struct Cell {
  int age;
  bool alive;
};

__global__ void copy_cell(Cell* cells, bool fault) {
  if (!fault) cells[0].age = 0, cells[0].alive = true;
  // expect padded_struct: error uninitialized "cells[0]"
  cells[1] = cells[0];
}

void padded_struct(bool fault) {
  Array<Cell> cells(2);
  copy_cell<<<1, 1>>>(cells.data(), fault);
}

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {CASE(negative_index),
                    CASE(wrapped_index),
                    CASE(inner_index),
                    CASE(local_array),
                    CASE(dynamic_size_in_elements),
                    CASE(wide_tail),
                    CASE(wide_offset),
                    CASE(made_vector_offset),
                    CASE(host_pointer_in_struct),
                    CASE(null_pointer),
                    CASE(use_after_free),
                    CASE(past_constant),
                    CASE(ragged_tile),
                    CASE(shared_from_last_block),
                    CASE(half_cleared),
                    CASE(copy_of_unwritten),
                    CASE(managed_not_cleared),
                    CASE(grid_rounded_down),
                    CASE(variable_as_argument),
                    CASE(reference_to_host),
                    CASE(upload_of_unset),

                    CASE(padded_struct)});
}
