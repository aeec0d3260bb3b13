#include "cpu_device/runtime/memory/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <new>
#include <utility>

namespace ladder::cpu_device {
namespace {

constexpr int mapping_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

/// A short launch must not pay for calls to the system.
constexpr size_t least_mapped_bytes = size_t{64} << 10;

int protection(bool accessible) { return accessible ? PROT_READ | PROT_WRITE : PROT_NONE; }

size_t page_bytes() { return sysconf(_SC_PAGESIZE); }

}  // namespace

ZeroPages::ZeroPages(size_t bytes, bool accessible) : bytes_(bytes) {
  if (bytes < least_mapped_bytes) {
    data_ = new char[bytes]();
    return;
  }
  void* const start = mmap(nullptr, bytes, protection(accessible), mapping_flags, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<char*>(start);
}

ZeroPages::ZeroPages(ZeroPages&& other) noexcept { *this = std::move(other); }

ZeroPages& ZeroPages::operator=(ZeroPages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

ZeroPages::~ZeroPages() {
  if (bytes_ < least_mapped_bytes) delete[] data_;
  if (bytes_ >= least_mapped_bytes) munmap(data_, bytes_);
}

void ZeroPages::release(size_t offset, size_t bytes) const {
  const size_t first = (offset + page_bytes() - 1) / page_bytes() * page_bytes();
  const size_t end = (offset + bytes) / page_bytes() * page_bytes();
  if (first < end && bytes_ >= least_mapped_bytes)
    madvise(data_ + first, end - first, MADV_DONTNEED);
}

bool set_accessible(Address start, size_t bytes, bool accessible) {
  const size_t into_page = start % page_bytes();
  return mprotect(to_pointer(start - into_page), bytes + into_page, protection(accessible)) == 0;
}

size_t host_memory_bytes() {
  static const size_t bytes = [] {
    const size_t installed_bytes = sysconf(_SC_PHYS_PAGES) * page_bytes();
    size_t allowed_bytes = 0;
    const bool is_limited =
        static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> allowed_bytes);
    return is_limited ? std::min(installed_bytes, allowed_bytes) : installed_bytes;
  }();
  return bytes;
}

void discard_pages(Address start, size_t bytes) {
  static_cast<void>(mmap(to_pointer(start), bytes, PROT_NONE, mapping_flags | MAP_FIXED, -1, 0));
}

}  // namespace ladder::cpu_device
