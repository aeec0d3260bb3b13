/// @file
/// What checked code asked of the device. A lesson's executable is linked with `--wrap`, so that
/// its allocations, copies, launches and library calls pass through this library first.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace ladder::device {

struct Extent {
  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;

  std::int64_t count() const { return x * y * z; }
};

struct Launch {
  Extent grid;
  Extent block;
  int registers = 0;              ///< For each thread.
  std::int64_t shared_bytes = 0;  ///< For each block, static and dynamic.
  int resident_blocks = 0;        ///< How many fit on one multiprocessor at once.
  const void* stream = nullptr;

  std::int64_t threads() const { return grid.count() * block.count(); }
};

enum class Direction { upload, download, within_device, within_host };

struct Copy {
  Direction direction = Direction::upload;
  std::int64_t bytes = 0;
  const void* host = nullptr;  ///< The host's end of an upload or download.
  bool pinned = false;         ///< Whether that end is pinned.
  bool asynchronous = false;
  const void* stream = nullptr;
  std::uint32_t first_word = 0;  ///< What a blocking download of four bytes or more began with.
};

/// One call of cuBLAS's GEMM, in its own column-major terms.
struct Product {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  const void* stream = nullptr;
};

constexpr const char* cublas_library = "cuBLAS";
constexpr const char* curand_library = "cuRAND's host API";
constexpr const char* thrust_library = "Thrust or CUB";

struct Activity {
  std::vector<Launch> launches;  ///< Of the checked code's own kernels, not Thrust's or CUB's.
  std::vector<Copy> copies;
  std::vector<Product> products;
  std::vector<std::string> libraries;  ///< Each of the three above that was used.
  std::int64_t peak_device_bytes = 0;  ///< Managed memory counts as device memory.
  std::int64_t live_device_bytes = 0;  ///< Allocated, and still not freed at the end.
  std::int64_t live_pinned_bytes = 0;
  bool used_managed_memory = false;
  bool staged_during_upload = false;  ///< See WatchOptions::staging.

  std::int64_t bytes_copied(Direction direction) const;
};

struct WatchOptions {
  /// Record launches and GEMMs but do not run them. New device memory then starts as zeros, so that
  /// it cannot hold an earlier answer.
  bool drop_compute = false;

  /// Host memory to keep an eye on: does it change while an upload may still be running?
  std::span<const char> staging = {};

  /// Fill new memory on a GPU as the CPU device fills its own, so that a copy of an element which
  /// nobody wrote is known for what it is. That takes time.
  bool marks_new_memory = false;
};

/// Runs `work`, and returns what it did, from any thread. Calls do not nest.
Activity watch(const std::function<void()>& work, const WatchOptions& options = {});

}  // namespace ladder::device
