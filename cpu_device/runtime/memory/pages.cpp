#include "cpu_device/runtime/memory/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>
#include <utility>

namespace ladder::cpu_device {
namespace {

constexpr int mapping_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

int protection(bool accessible) { return accessible ? PROT_READ | PROT_WRITE : PROT_NONE; }

size_t page_bytes() { return sysconf(_SC_PAGESIZE); }

}  // namespace

ZeroPages::ZeroPages(size_t bytes, bool accessible) : bytes_(bytes) {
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
  if (data_ != nullptr) munmap(data_, bytes_);
}

void ZeroPages::release(size_t offset, size_t bytes) const {
  const size_t first = (offset + page_bytes() - 1) / page_bytes() * page_bytes();
  const size_t end = (offset + bytes) / page_bytes() * page_bytes();
  if (first < end) madvise(data_ + first, end - first, MADV_DONTNEED);
}

bool set_accessible(Address start, size_t bytes, bool accessible) {
  const size_t into_page = start % page_bytes();
  return mprotect(to_pointer(start - into_page), bytes + into_page, protection(accessible)) == 0;
}

void discard_pages(Address start, size_t bytes) {
  static_cast<void>(mmap(to_pointer(start), bytes, PROT_NONE, mapping_flags | MAP_FIXED, -1, 0));
}

}  // namespace ladder::cpu_device
