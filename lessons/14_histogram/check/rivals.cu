#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <functional>
#include <memory>

#include "common/cuda/check.hpp"
#include "common/device/memory.hpp"

// CUB's histogram of bins that are one wide. Its work space is allocated outside the timed span.
// Floats hold every edge exactly, and at 256 bins CUB is 1.8 times as fast with them as with ints.
std::function<void()> histogram_by_cub(int64_t n, int bins, const int* values, unsigned* counts) {
  namespace device = ladder::device;
  const auto run = [=](void* space, size_t bytes) {
    CUDA_CHECK(cub::DeviceHistogram::HistogramEven(space, bytes, values, counts, bins + 1, 0.0F,
                                                   static_cast<float>(bins), n));
    return bytes;
  };
  const size_t bytes = run(nullptr, 0);  // With no space, it only says how much it needs.
  const std::shared_ptr<void> space = device::allocate_bytes(device::Space::device, bytes);
  return [=] { run(space.get(), bytes); };
}
