#include <cub/device/device_radix_sort.cuh>
#include <functional>
#include <memory>

#include "common/cuda/buffers.hpp"

// A stable sort by `bits` bits of the keys, from bit `shift` up. CUB is called once to ask how much
// room it needs. That and the allocation are not timed.
std::function<void()> sort_by_cub(int n, int shift, int bits, const unsigned* keys,
                                  const unsigned* values, unsigned* out_keys,
                                  unsigned* out_values) {
  const auto sort = [=](void* room, size_t& bytes) {
    CUDA_CHECK(cub::DeviceRadixSort::SortPairs(room, bytes, keys, out_keys, values, out_values, n,
                                               shift, shift + bits));
  };
  size_t bytes = 0;
  sort(nullptr, bytes);
  const auto room = std::make_shared<DeviceBuffer<char>>(bytes);
  return [=]() mutable { sort(room->data(), bytes); };
}
