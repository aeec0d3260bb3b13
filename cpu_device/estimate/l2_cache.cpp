#include "cpu_device/estimate/l2_cache.hpp"

namespace ladder::cpu_device::estimate {

bool L2Cache::read(const LineUse& use, unsigned sectors, const Event& event, Access& access) {
  Group& group = groups_[use.line / 2];
  group.allocation = use.allocation;
  bool held_all = true;
  for_each_lane(sectors, [&](int sector_in_line) {
    const size_t sector = use.line % 2 * line_sectors + sector_in_line;
    Cause& cause = group.fetched[sector / 2];
    const bool was_written =
        group.written_bytes[sector] == ~0U && group.written[sector].access != &access;
    if (cause.access != nullptr || was_written) return;
    cause = {&access, event.weight};
    held_all = false;
  });
  return held_all;
}

void L2Cache::write(const LineUse& use, const Event& event, Access& access) {
  Group& group = groups_[use.line / 2];
  group.allocation = use.allocation;
  for_each_lane(sectors_of(use), [&](int sector_in_line) {
    const size_t sector = use.line % 2 * line_sectors + sector_in_line;
    if (group.written[sector].access == nullptr) group.written[sector] = {&access, event.weight};
    group.written_bytes[sector] |= use.bytes[sector_in_line];
  });
}

void L2Cache::evict(u64 line) {
  if (const auto entry = groups_.extract(line / 2)) evicted_.push_back(entry.mapped());
}

template <typename Visit>
void L2Cache::for_each_transfer(const Group& group, const Visit& visit) const {
  // A sector that is never written whole must be fetched, to be completed.
  const auto needs_completing = [&](int sector) {
    return group.written[sector].access != nullptr && group.written_bytes[sector] != ~0U &&
           group.fetched[sector / 2].access == nullptr;
  };
  int read = 0;
  int written = 0;
  for (int sector = 0; sector < group_sectors; ++sector) {
    read += group.fetched[sector / 2].access != nullptr || needs_completing(sector) ? 1 : 0;
    written += group.written[sector].access != nullptr ? 1 : 0;
  }
  const double least_sectors = gpu_.memory_read_alone / gpu_.memory_read.busy;
  const double read_cycles =
      gpu_.memory_read.busy * std::max(1.0, least_sectors / std::max(read, 1));
  const double write_cycles =
      gpu_.memory_write * std::max(1.0, least_sectors / std::max(written, 1));
  for (int sector = 0; sector < group_sectors; ++sector) {
    const Cause& fetch =
        needs_completing(sector) ? group.written[sector] : group.fetched[sector / 2];
    if (fetch.access != nullptr) visit(fetch, false, read_cycles);
    if (group.written[sector].access != nullptr) visit(group.written[sector], true, write_cycles);
  }
}

Traffic L2Cache::settle(double scale) {
  for (const auto& [place, group] : groups_) evicted_.push_back(group);

  // By allocation, the bytes that the launch would read and write if it were all like the sample.
  std::vector<std::array<double, 2>> moved(allocations_.size());
  for (const Group& group : evicted_) {
    for_each_transfer(group, [&](const Cause& cause, bool is_write, double /*cycles*/) {
      moved[group.allocation][is_write ? 1 : 0] += scale * cause.weight * sector_bytes;
    });
  }

  // What is more than an allocation holds is a second visit, which hits if the cache has room.
  // Half of L2 serves half the multiprocessors, so what all of them use takes its room twice.
  double revisited_bytes = 0;
  for (size_t i = 0; i < moved.size(); ++i) {
    const auto bytes = static_cast<double>(allocations_[i].bytes);
    if (std::max(moved[i][0], moved[i][1]) > 1.5 * bytes) revisited_bytes += bytes;
  }
  const double second_misses =
      std::max(0.0, 1 - gpu_.l2_bytes / 2 / std::max(revisited_bytes, 1.0));
  Traffic traffic;
  std::vector<std::array<double, 2>> shares(moved.size());
  for (size_t i = 0; i < moved.size(); ++i) {
    for (const int way : {0, 1}) {
      const double first = std::min(moved[i][way], static_cast<double>(allocations_[i].bytes));
      const double real =
          (allocations_[i].is_cached ? 0 : first) + (moved[i][way] - first) * second_misses;
      shares[i][way] = real / std::max(moved[i][way], 1.0);
      traffic.memory_bytes += real;
    }
    traffic.miss_shares.push_back(shares[i][0]);
    traffic.is_written.push_back(moved[i][1] > 0);
  }

  for (const Group& group : evicted_) {
    for_each_transfer(group, [&](const Cause& cause, bool is_write, double cycles) {
      cause.access->memory_cycles +=
          static_cast<float>(cycles * shares[group.allocation][is_write ? 1 : 0]);
    });
  }
  return traffic;
}

}  // namespace ladder::cpu_device::estimate
