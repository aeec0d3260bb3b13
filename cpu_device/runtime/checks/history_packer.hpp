/// @file
/// Fits the stamps of one cell into the room of one, and loses nothing.
///
/// A kernel treats most elements alike: "written on this line, then read on that one, a barrier
/// later, by the next thread". Each such shape is kept once. A packed cell holds the tick and the
/// thread of its last stamp, and in place of a site, the number of its shape.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "cpu_device/runtime/checks/thread_order.hpp"

namespace ladder::cpu_device {

/// The stamps of one cell. They end with the first that has no next.
struct History {
  static constexpr int capacity = 3;
  std::array<Stamp, capacity> stamps;

  Stamp get(int index) const { return stamps[index]; }
  void set(int index, Stamp stamp) { stamps[index] = stamp; }
  int size() const {
    int count = 1;
    while (stamps[count - 1].has_next()) ++count;
    return count;
  }
};

class HistoryPacker {
 public:
  /// A lone stamp stays as it is. Nothing, if the shape is new and no number is left for it.
  std::optional<Stamp> pack(const History& history, const ThreadOrder& order);
  History unpack(Stamp packed, const ThreadOrder& order) const;

 private:
  struct Shape {
    /// Stamps whose ticks and threads count from those of the last.
    std::array<std::uint64_t, History::capacity> offsets{};
    /// The first is a write that a barrier has since ordered, so only its block matters.
    bool settled_write = false;

    bool operator<(const Shape& other) const {
      return std::tie(offsets, settled_write) < std::tie(other.offsets, other.settled_write);
    }
  };

  std::vector<Shape> shapes_;
  std::map<Shape, unsigned> numbers_;
};

}  // namespace ladder::cpu_device
