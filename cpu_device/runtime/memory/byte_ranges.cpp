#include "cpu_device/runtime/memory/byte_ranges.hpp"

#include <algorithm>
#include <cstdint>

namespace ladder::cpu_device {

ByteRange Rows::hull() const {
  Address end = 0;
  const bool wraps = __builtin_mul_overflow(count - 1, pitch, &end) ||
                     __builtin_add_overflow(end, start, &end) ||
                     __builtin_add_overflow(end, row_bytes, &end);
  return {start, wraps ? UINTPTR_MAX : end};
}

ByteRanges::ByteRanges(const Rows& rows) {
  for (size_t i = 0; i < rows.count; ++i) append(rows.row(i));
}

bool ByteRanges::is_fragmented() const {
  constexpr size_t few_ranges = 4096;
  const size_t list_bits = ranges_.size() * sizeof(ByteRange) * 8;
  return !holes_.empty() ||
         (ranges_.size() > few_ranges && list_bits > ranges_.back().end - ranges_.front().start);
}

bool ByteRanges::is_hole(Address address) const {
  const size_t offset = address - ranges_.back().start;
  return offset < holes_.size() && holes_[offset];
}

void ByteRanges::append(const ByteRange& range) {
  if (range.size() == 0) return;
  if (empty() || (range.start > ranges_.back().end && !is_fragmented())) {
    ranges_.push_back({range.start, range.start});
  }
  ByteRange& last = ranges_.back();
  if (range.start > last.end) {
    holes_.resize(last.size(), false);
    holes_.resize(range.start - last.start, true);
    last.end = range.start;
  }
  bytes_ += std::max(last.end, range.end) - last.end;
  last.end = std::max(last.end, range.end);
}

std::vector<ByteRange>::const_iterator ByteRanges::first_ending_after(Address address) const {
  return std::partition_point(ranges_.begin(), ranges_.end(),
                              [&](const ByteRange& range) { return range.end <= address; });
}

std::optional<Address> ByteRanges::first_overlap(const ByteRanges& other) const {
  if (other.ranges_.size() < ranges_.size()) return other.first_overlap(*this);
  for (const ByteRange& range : ranges_) {
    auto next = other.first_ending_after(range.start);
    for (; next != other.ranges_.end() && next->start < range.end; ++next) {
      const Address end = std::min(range.end, next->end);
      for (Address at = std::max(range.start, next->start); at < end; ++at) {
        if (!is_hole(at) && !other.is_hole(at)) return at;
      }
    }
  }
  return std::nullopt;
}

void ByteRanges::exclude_from(ByteRange& window, Address address) const {
  const auto next = first_ending_after(address);
  if (next != ranges_.end()) window.end = std::min(window.end, next->start);
  if (next != ranges_.begin()) window.start = std::max(window.start, (next - 1)->end);
}

}  // namespace ladder::cpu_device
