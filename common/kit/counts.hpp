/// @file
/// Totals of what one call did.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/worker/call.hpp"

namespace ladder::kit {

inline std::int64_t threads_launched(const device::Activity& activity) {
  std::int64_t threads = 0;
  for (const device::Launch& launch : activity.launches) threads += launch.threads();
  return threads;
}

/// Launches of one block each do not add up to more, since they run one after another.
inline bool has_grid_of_several_blocks(const device::Activity& activity) {
  return std::any_of(activity.launches.begin(), activity.launches.end(),
                     [](const device::Launch& launch) { return launch.grid.count() > 1; });
}

/// The launch with the most shared memory. Others only help, say by adding up partial sums.
inline const device::Launch& tiled_launch(const device::Activity& activity) {
  return *std::max_element(
      activity.launches.begin(), activity.launches.end(),
      [](const auto& left, const auto& right) { return left.shared_bytes < right.shared_bytes; });
}

using Lines = std::vector<cpu_device::LineTraffic>;

/// The lines of a profile for which `is_wanted(line)` holds.
template <typename Predicate>
Lines lines_where(const cpu_device::Profile& profile, Predicate is_wanted) {
  Lines lines;
  for (const cpu_device::LineTraffic& line : profile.lines) {
    if (is_wanted(line)) lines.push_back(line);
  }
  return lines;
}

inline Lines global_loads(const cpu_device::Profile& profile) {
  return lines_where(profile, [](const auto& line) { return !line.shared && !line.store; });
}

inline Lines global_stores(const cpu_device::Profile& profile) {
  return lines_where(profile, [](const auto& line) { return !line.shared && line.store; });
}

inline Lines shared_loads(const cpu_device::Profile& profile) {
  return lines_where(profile, [](const auto& line) { return line.shared && !line.store; });
}

/// One figure, such as `&LineTraffic::bytes`, added up over `lines`.
inline std::int64_t total(const Lines& lines, std::int64_t cpu_device::LineTraffic::*figure) {
  std::int64_t sum = 0;
  for (const cpu_device::LineTraffic& line : lines) sum += line.*figure;
  return sum;
}

inline std::int64_t bytes_of(const Lines& lines) {
  return total(lines, &cpu_device::LineTraffic::bytes);
}

inline double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace ladder::kit
