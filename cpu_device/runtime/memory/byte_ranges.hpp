/// @file
/// Sets of addresses.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "cpu_device/runtime/access.hpp"

namespace ladder::cpu_device {

struct ByteRange {
  Address start = 0;
  Address end = 0;  ///< One past the last byte.

  size_t size() const { return end - start; }
  bool contains(Address address) const { return address >= start && address < end; }
  bool contains(const ByteRange& other) const { return other.start >= start && other.end <= end; }
  bool operator==(const ByteRange&) const = default;
};

inline ByteRange bytes_at(const volatile void* pointer, size_t bytes) {
  return {to_address(pointer), to_address(pointer) + bytes};
}

/// Rows of equal length, evenly spaced: what a copy or a cuBLAS call names.
struct Rows {
  Address start = 0;
  size_t row_bytes = 0;
  size_t count = 1;
  size_t pitch = 0;

  ByteRange row(size_t index) const {
    return {start + index * pitch, start + index * pitch + row_bytes};
  }
  size_t bytes() const { return count * row_bytes; }

  /// From the first byte to the last. Absurd sizes saturate rather than wrap.
  ByteRange hull() const;
};

/// Ranges in ascending order, none touching the next. Once there are so many that a bit for each
/// byte is cheaper, the last range takes in all that follow, and has holes.
class ByteRanges {
 public:
  ByteRanges() = default;
  explicit ByteRanges(const Rows& rows);

  /// `range` must not start before the last one does.
  void append(const ByteRange& range);

  bool empty() const { return ranges_.empty(); }
  size_t bytes() const { return bytes_; }
  /// From the first byte to the last. It must not be empty.
  ByteRange hull() const { return {ranges_.front().start, ranges_.back().end}; }

  /// The lowest address that is in both.
  std::optional<Address> first_overlap(const ByteRanges& other) const;

  /// Shrinks `window` round `address`, which is in none of the ranges, until it holds none.
  void exclude_from(ByteRange& window, Address address) const;

  bool operator==(const ByteRanges&) const = default;

 private:
  std::vector<ByteRange>::const_iterator first_ending_after(Address address) const;
  bool is_fragmented() const;
  bool is_hole(Address address) const;

  std::vector<ByteRange> ranges_;
  std::vector<bool> holes_;  ///< From the start of the last range to its last hole.
  size_t bytes_ = 0;
};

}  // namespace ladder::cpu_device
