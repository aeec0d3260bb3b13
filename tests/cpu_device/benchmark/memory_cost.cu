// Prints the process's peak memory for each byte of device memory that a kernel uses.
#include <sys/resource.h>

#include <cassert>
#include <map>
#include <string>

#include "../support.cuh"

constexpr size_t buffer_bytes = 16 << 20;
constexpr int block_size = 256;

__device__ size_t thread_number() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

/// Threads of one warp read the same elements, which the race check must remember.
template <typename T>
__global__ void stencil(T* values, size_t count) {
  const size_t half = count / 2, i = thread_number();
  if (i < half) values[half + i] = values[i] + values[(i + 1) % half] + values[(i + 2) % half];
}

/// Each element is written, and then read by another thread.
template <typename T>
__global__ void read_back(T* values, size_t /*count*/) {
  values[thread_number()] = 1;
  __syncthreads();
  assert(values[thread_number() ^ (block_size - 1)] == 1);
}

/// The same by one block, with ever more barriers between the write and the read.
template <typename T>
__global__ void two_passes(T* values, size_t count) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) values[i] = 1;
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) {
    __syncthreads();
    assert(values[count - 1 - i] == 1);
  }
}

/// Streams must remember as many ranges as there are elements.
template <typename T>
__global__ void alternate(T* values, size_t /*count*/) {
  const size_t i = thread_number();
  if (i % 2 == 0) values[i] = values[i + 1];
}

/// The last thread's one narrow read makes the race check split every cell.
template <typename T>
__global__ void mixed_widths(T* values, size_t count) {
  const size_t i = thread_number();
  values[i] = 0;
  assert(values[i] == 0);
  if (i == count - 1) assert(*reinterpret_cast<char*>(&values[i]) == 0);
}

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024.0;
}

template <typename T>
double cost_of(const std::string& pattern) {
  const std::map<std::string, void (*)(T*, size_t)> kernels = {{"stencil", stencil<T>},
                                                               {"read_back", read_back<T>},
                                                               {"two_passes", two_passes<T>},
                                                               {"alternate", alternate<T>},
                                                               {"mixed_widths", mixed_widths<T>}};
  const auto run = [&](size_t count) {
    const Array<T> values(count);
    cudaMemset(values.data(), 0, count * sizeof(T));
    const size_t blocks = pattern == "two_passes" ? 1 : count / block_size;
    kernels.at(pattern)<<<blocks, block_size>>>(values.data(), count);
  };
  run(block_size);  // Reading the kernel costs the same at any size.
  const double before = peak_bytes();
  run(buffer_bytes / sizeof(T));
  return (peak_bytes() - before) / buffer_bytes;
}

/// A peak cannot be reset, so each pattern and type needs a process of its own.
int main(int /*argc*/, char** argv) {
  const std::map<std::string, double (*)(const std::string&)> types = {{"char", cost_of<char>},
                                                                       {"short", cost_of<short>},
                                                                       {"float", cost_of<float>},
                                                                       {"double", cost_of<double>}};
  std::printf("  %s %.1f", argv[2], types.at(argv[2])(argv[1]));
}
