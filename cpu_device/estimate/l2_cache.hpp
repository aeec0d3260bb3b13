/// @file
/// What the L2 cache must fetch from the device's memory, and write back to it.
#pragma once

#include <unordered_map>

#include "cpu_device/estimate/caches.hpp"

namespace ladder::cpu_device::estimate {

/// A bit for each sector of the line that is used.
inline unsigned sectors_of(const LineUse& use) {
  unsigned sectors = 0;
  for (int i = 0; i < line_sectors; ++i) sectors |= use.bytes[i] != 0 ? 1U << i : 0;
  return sectors;
}

/// It keeps all that a sample touches, which is about one wave's worth, until told otherwise.
class L2Cache {
 public:
  L2Cache(const GpuTable& gpu, const std::vector<Allocation>& allocations)
      : gpu_(gpu), allocations_(allocations) {}

  /// Returns whether it held those sectors of the line.
  bool read(const LineUse& use, unsigned sectors, const Event& event, Access& access);
  void write(const LineUse& use, const Event& event, Access& access);
  void evict(u64 line);

  /// Charges the memory's cycles to the accesses that caused them.
  /// @param scale The launch's work, over the sample's.
  Traffic settle(double scale);

 private:
  /// The memory is quick only where several sectors of such a group travel together.
  static constexpr int group_sectors = 8;

  struct Cause {
    Access* access = nullptr;
    float weight = 0;
  };

  struct Group {
    std::uint16_t allocation = 0;
    std::array<Cause, group_sectors / 2> fetched{};  ///< Sectors are fetched in pairs.
    std::array<Cause, group_sectors> written{};
    std::array<u32, group_sectors> written_bytes{};
  };

  /// Calls `visit(cause, is_write, cycles)` for each sector of the group that travels.
  template <typename Visit>
  void for_each_transfer(const Group& group, const Visit& visit) const;

  const GpuTable& gpu_;
  const std::vector<Allocation>& allocations_;
  std::unordered_map<u64, Group> groups_;
  std::vector<Group> evicted_;
};

}  // namespace ladder::cpu_device::estimate
