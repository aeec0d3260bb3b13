#include "common/device/properties.hpp"

#include "common/device/platform.hpp"

namespace ladder::device {
namespace {

/// Creates the context, so that a device that is missing or taken shows here and not in the middle
/// of checked code.
int open_device() {
  int device = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) status = cudaFree(nullptr);
  if (status != cudaSuccess) {
    throw Unavailable(std::string("The GPU cannot be used: ") + cudaGetErrorString(status) +
                      ". Check it with nvidia-smi, or use the CPU device (--device cpu).");
  }
  return device;
}

Properties query() {
  const int device = open_device();
  cudaDeviceProp reported{};
  require(cudaGetDeviceProperties(&reported, device));

  // CUDA 13 took the clocks out of cudaDeviceProp.
  int core_kilohertz = 0;
  int memory_kilohertz = 0;
  require(cudaDeviceGetAttribute(&core_kilohertz, cudaDevAttrClockRate, device));
  require(cudaDeviceGetAttribute(&memory_kilohertz, cudaDevAttrMemoryClockRate, device));
  const double transfers_per_second = 2 * 1e3 * memory_kilohertz;  // On both edges of the clock.

  return {
      .name = reported.name,
      .compute_capability = reported.major * 10 + reported.minor,
      .multiprocessors = reported.multiProcessorCount,
      .threads_per_multiprocessor = reported.maxThreadsPerMultiProcessor,
      .blocks_per_multiprocessor = reported.maxBlocksPerMultiProcessor,
      .registers_per_multiprocessor = reported.regsPerMultiprocessor,
      .shared_bytes_per_multiprocessor =
          static_cast<std::int64_t>(reported.sharedMemPerMultiprocessor),
      .l2_bytes = reported.l2CacheSize,
      .memory_bytes = static_cast<std::int64_t>(reported.totalGlobalMem),
      .clock_hertz = 1e3 * core_kilohertz,
      .memory_bytes_per_second = transfers_per_second * reported.memoryBusWidth / 8,
  };
}

}  // namespace

int count() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess ? devices : 0;
}

void choose(int turn) {
  if (count() > 1) require(cudaSetDevice(turn % count()));
}

const Properties& properties() {
  static const Properties once = query();
  return once;
}

void wait_for_kernels() { require(cudaDeviceSynchronize()); }

void synchronize() {
  const cudaError_t while_running = cudaDeviceSynchronize();
  const cudaError_t at_launch = cudaGetLastError();
  require(while_running);
  require(at_launch);
}

}  // namespace ladder::device
