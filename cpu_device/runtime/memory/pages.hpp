/// @file
/// Address space that costs memory only where it is written.
#pragma once

#include <cstddef>

#include "cpu_device/runtime/access.hpp"

namespace ladder::cpu_device {

class ZeroPages {
 public:
  ZeroPages() = default;
  /// Throws `std::bad_alloc`.
  explicit ZeroPages(size_t bytes, bool accessible = true);
  ZeroPages(ZeroPages&& other) noexcept;
  ZeroPages& operator=(ZeroPages&& other) noexcept;
  ~ZeroPages();

  char* data() const { return data_; }
  size_t size() const { return bytes_; }

  /// Gives back the memory of the pages that lie wholly in this part. They hold zeros again.
  void release(size_t offset, size_t bytes) const;

 private:
  char* data_ = nullptr;
  size_t bytes_ = 0;
};

/// Applies to every page that the range touches. Returns false if the system refuses.
bool set_accessible(Address start, size_t bytes, bool accessible);

/// Of the machine, or of the container that the process runs in.
size_t host_memory_bytes();

/// Gives whole pages back to the system, and leaves them inaccessible.
void discard_pages(Address start, size_t bytes);

}  // namespace ladder::cpu_device
