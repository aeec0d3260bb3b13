/// @file
/// Memory of the three kinds, for code that makes no CUDA call of its own. Every operation here has
/// finished when it returns, and none shows in an Activity.
#pragma once

#include <cstdint>
#include <memory>

namespace ladder::device {

enum class Space { pageable, pinned, device };

/// How much more can be allocated now. For host memory, this heeds the limit of a container or job.
std::int64_t available_bytes(Space space);

/// Frees what `allocate` returned.
struct Release {
  Space space = Space::pageable;
  void operator()(void* pointer) const;
};

template <typename T>
using Memory = std::unique_ptr<T, Release>;

/// Uninitialised memory, aligned to 256 bytes, and never null.
/// @throws Unavailable if there is too little.
Memory<void> allocate_bytes(Space space, std::int64_t bytes);

template <typename T>
Memory<T> allocate(Space space, std::int64_t count) {
  void* bytes = allocate_bytes(space, count * std::int64_t{sizeof(T)}).release();
  return Memory<T>(static_cast<T*>(bytes), Release{space});
}

/// Pageable memory is pinned where it lies, for as long as this lives.
using Pin = std::shared_ptr<void>;

/// @throws Unavailable if the system will not pin so much.
Pin pin(void* pageable, std::int64_t bytes);

/// Copies between any two spaces.
void copy_bytes(void* to, const void* from, std::int64_t bytes);

/// Sets device memory to zero.
void clear_bytes(void* on_device, std::int64_t bytes);

}  // namespace ladder::device
