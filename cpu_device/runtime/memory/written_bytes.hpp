/// @file
/// Which bytes of a buffer have been given a value.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "cpu_device/inspect.hpp"

namespace ladder::cpu_device {

/// One bit for each byte. Positions are offsets into the buffer.
class WrittenBytes {
 public:
  void reset(size_t bytes, bool written) {
    bits_.assign(bytes / 8 + sizeof(std::uint64_t), written ? 0xff : 0);
  }

  bool all(size_t offset, size_t bytes) const {
    if (bytes > short_bytes) return find(false, offset, offset + bytes) == offset + bytes;
    return (~word_at(offset) & mask(offset, bytes)) == 0;
  }

  void set(size_t offset, size_t bytes, bool written) {
    if (bytes > short_bytes) return set_long(offset, bytes, written);
    const std::uint64_t changed = mask(offset, bytes);
    const std::uint64_t word = written ? word_at(offset) | changed : word_at(offset) & ~changed;
    std::memcpy(&bits_[offset / 8], &word, sizeof word);
  }

  /// The first offset before `end` whose state is `written`, or else `end`.
  size_t find(bool written, size_t offset, size_t end) const;

 private:
  /// So many bits fit in one word, wherever in a byte they start.
  static constexpr size_t short_bytes = 56;

  static std::uint64_t mask(size_t offset, size_t bytes) {
    return ((std::uint64_t{1} << bytes) - 1) << offset % 8;
  }

  std::uint64_t word_at(size_t offset) const {
    std::uint64_t word = 0;
    std::memcpy(&word, &bits_[offset / 8], sizeof word);
    return word;
  }

  void set_long(size_t offset, size_t bytes, bool written);

  std::vector<std::uint8_t> bits_;
};

/// The host also writes where no check sees it, so memory that it can reach is filled with this
/// byte instead, and counts as unwritten while it still holds it.
constexpr unsigned char unwritten_filler = new_memory_filler;

/// What g++ fills an unset local variable with, from version 12 on.
constexpr unsigned char unset_local_filler = 0xfe;

/// Fewer than four bytes could hold the filler by chance.
bool holds_filler(const void* pointer, size_t bytes, unsigned char filler = unwritten_filler);

}  // namespace ladder::cpu_device
