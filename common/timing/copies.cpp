#include "common/timing/copies.hpp"

#include <memory>

#include "common/cuda/streams.hpp"
#include "common/device/memory.hpp"

namespace ladder::timing {
namespace {

/// What one direction needs in order not to wait for the other.
struct Lane {
  explicit Lane(int64_t bytes) : buffer(device::allocate_bytes(device::Space::device, bytes)) {}

  device::Memory<void> buffer;
  Stream stream;
};

}  // namespace

Action one_copy(void* to, const void* from, int64_t bytes) {
  return [=] { CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); };
}

Action copies_both_ways(const void* in, void* out, int64_t bytes) {
  const auto up = std::make_shared<Lane>(bytes);
  const auto down = std::make_shared<Lane>(bytes);
  device::clear_bytes(down->buffer.get(), bytes);
  return [=] {
    CUDA_CHECK(cudaMemcpyAsync(up->buffer.get(), in, bytes, cudaMemcpyHostToDevice, up->stream));
    CUDA_CHECK(
        cudaMemcpyAsync(out, down->buffer.get(), bytes, cudaMemcpyDeviceToHost, down->stream));
  };
}

}  // namespace ladder::timing
