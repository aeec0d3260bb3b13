#include "tools/ladder/views/launch_groups.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

namespace ladder {
namespace {

using cpu_device::LaunchEstimate;

constexpr size_t most_kinds_of_a_kernel = 4;
constexpr size_t most_groups_shown = 12;

/// The instances of a template have one name, but seldom the same registers.
using KernelCode = std::tuple<std::string, int, int, bool>;

KernelCode code_of(const LaunchEstimate& launch) {
  return {launch.kernel, launch.registers, launch.spill_bytes, launch.why_not.empty()};
}

bool are_alike(const LaunchEstimate& a, const LaunchEstimate& b) {
  constexpr double widest_ratio = 1.25;
  const auto kind_of = [](const LaunchEstimate& it) {
    return std::tie(it.blocks, it.block_threads, it.shared_bytes, it.limit, it.why_not);
  };
  return kind_of(a) == kind_of(b) &&
         std::max(a.seconds, b.seconds) <= widest_ratio * std::min(a.seconds, b.seconds);
}

/// Places in the list of launches, in rising order.
using LaunchNumbers = std::vector<size_t>;

/// One kernel's launches by kind, or all together if there are too many kinds.
std::vector<LaunchNumbers> split_by_kind(const std::vector<Launch>& launches,
                                         const LaunchNumbers& numbers) {
  std::vector<LaunchNumbers> kinds;
  for (const size_t number : numbers) {
    const auto kind = std::find_if(kinds.begin(), kinds.end(), [&](const LaunchNumbers& known) {
      return are_alike(launches[known.front()].estimate, launches[number].estimate);
    });
    (kind != kinds.end() ? *kind : kinds.emplace_back()).push_back(number);
    if (kinds.size() > most_kinds_of_a_kernel) return {numbers};
  }
  return kinds;
}

LaunchGroup group_of(const std::vector<Launch>& launches, const LaunchNumbers& numbers) {
  const LaunchEstimate& first = launches[numbers.front()].estimate;
  LaunchGroup group{.slowest = first};
  for (const size_t number : numbers) {
    const auto& [estimate, measured_seconds] = launches[number];
    if (estimate.seconds > group.slowest.seconds) group.slowest = estimate;
    group.estimated.add(estimate.seconds);
    if (measured_seconds) group.measured.add(*measured_seconds);
    group.is_mixed |= !are_alike(first, estimate);
  }
  return group;
}

}  // namespace

void LaunchTimes::add(double seconds) {
  least_seconds = count++ == 0 ? seconds : std::min(least_seconds, seconds);
  most_seconds = std::max(most_seconds, seconds);
  total_seconds += seconds;
}

std::vector<Launch> with_measurements(const std::vector<LaunchEstimate>& estimates,
                                      const std::vector<cpu_device::Operation>& measured) {
  std::map<std::string, std::deque<double>> seconds_by_kernel;
  for (const cpu_device::Operation& operation : measured) {
    if (operation.engine == cpu_device::Engine::compute)
      seconds_by_kernel[operation.name].push_back(operation.end_seconds - operation.start_seconds);
  }
  std::vector<Launch> launches;
  for (const LaunchEstimate& estimate : estimates) {
    launches.push_back({estimate});
    std::deque<double>& seconds = seconds_by_kernel[estimate.kernel];
    if (seconds.empty()) continue;
    launches.back().measured_seconds = seconds.front();
    seconds.pop_front();
  }
  return launches;
}

LaunchGroups group_launches(const std::vector<Launch>& launches) {
  std::map<KernelCode, LaunchNumbers> by_code;
  for (size_t i = 0; i < launches.size(); ++i) by_code[code_of(launches[i].estimate)].push_back(i);

  std::multimap<double, LaunchNumbers, std::greater<>> dearest_first;
  for (const auto& [code, numbers] : by_code) {
    for (const LaunchNumbers& kind : split_by_kind(launches, numbers))
      dearest_first.emplace(group_of(launches, kind).estimated.total_seconds, kind);
  }

  LaunchGroups groups;
  std::vector<LaunchNumbers> kept;
  for (const auto& [seconds, kind] : dearest_first) {
    if (kept.size() < most_groups_shown) {
      kept.push_back(kind);
    } else {
      groups.left_out += kind.size();
    }
  }
  std::sort(kept.begin(), kept.end());
  for (const LaunchNumbers& kind : kept) groups.shown.push_back(group_of(launches, kind));
  return groups;
}

}  // namespace ladder
