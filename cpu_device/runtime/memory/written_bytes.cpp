#include "cpu_device/runtime/memory/written_bytes.hpp"

#include <algorithm>
#include <bit>

namespace ladder::cpu_device {

size_t WrittenBytes::find(bool written, size_t offset, size_t end) const {
  for (; offset < end; offset += short_bytes) {
    const std::uint64_t word = written ? word_at(offset) : ~word_at(offset);
    const std::uint64_t matches = (word & mask(offset, short_bytes)) >> offset % 8;
    if (matches != 0) return std::min(end, offset + std::countr_zero(matches));
  }
  return end;
}

void WrittenBytes::set_long(size_t offset, size_t bytes, bool written) {
  for (size_t done = 0; done < bytes; done += short_bytes) {
    set(offset + done, std::min(short_bytes, bytes - done), written);
  }
}

bool holds_filler(const void* pointer, size_t bytes, unsigned char filler) {
  const auto* first = static_cast<const unsigned char*>(pointer);
  return bytes >= 4 &&
         std::all_of(first, first + bytes, [=](unsigned char b) { return b == filler; });
}

}  // namespace ladder::cpu_device
