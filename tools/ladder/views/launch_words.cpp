#include "tools/ladder/views/launch_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/report/units.hpp"

namespace ladder {
namespace {

using cpu_device::LaunchEstimate;
using cpu_device::LineEstimate;

constexpr int lanes_in_a_warp = 32;

/// "5.3 ms", or for several launches, "4.9 ms to 5.3 ms each (15 ms in all)".
std::string times_words(const LaunchTimes& times, std::string (*format)(double)) {
  const std::string least = format(times.least_seconds);
  const std::string most = format(times.most_seconds);
  const std::string range = least == most ? most : least + " to " + most;
  return times.count == 1 ? range
                          : fmt::format("{} each ({} in all)", range, format(times.total_seconds));
}

std::string heading_words(const LaunchGroup& group) {
  const LaunchEstimate& launch = group.slowest;
  const std::string shape = count_of(static_cast<double>(launch.blocks), "block") + " of " +
                            count_of(launch.block_threads, "thread");
  if (group.estimated.count == 1) return launch.kernel + ": " + shape;
  return fmt::format("{}: {} launches{} {}", launch.kernel, format_count(group.estimated.count),
                     group.is_mixed ? " that differ; the one shown has" : ", each", shape);
}

std::string estimate_words(const LaunchGroup& group, const std::string& gpu) {
  const LaunchEstimate& launch = group.slowest;
  if (!launch.why_not.empty()) return "There is no estimate, because " + launch.why_not + '.';
  return fmt::format("Estimate: about {} on {}, {}", times_words(group.estimated, format_roughly),
                     gpu, limit_in_words(launch));
}

std::string resource_words(const LaunchEstimate& launch) {
  return fmt::format("{} a thread, {}{}.", count_of(launch.registers, "register"),
                     launch.spill_bytes == 0
                         ? "no spills"
                         : count_of(launch.spill_bytes, "byte") + " of spill stores",
                     launch.shared_bytes == 0
                         ? ""
                         : fmt::format(", {} of shared memory a block",
                                       format_bytes(static_cast<double>(launch.shared_bytes))));
}

std::string occupancy_words(const LaunchEstimate& launch) {
  const std::string limit = launch.occupancy < 1 ? ", limited by " + launch.occupancy_limit : "";
  const std::string waves = launch.waves < 0.01 ? "under 0.01" : format_number(launch.waves);
  return fmt::format("Occupancy {}{}; {} waves{}.", format_percent(launch.occupancy), limit, waves,
                     launch.waves < 0.9 ? ", so the grid does not fill the GPU" : "");
}

/// Lanes are idle because the block's last warp is not full, or because they went another way.
std::string idle_lane_words(const LaunchEstimate& launch) {
  const int warps = (launch.block_threads + lanes_in_a_warp - 1) / lanes_in_a_warp;
  const int unused_lanes = warps * lanes_in_a_warp - launch.block_threads;
  const double used_lanes = static_cast<double>(launch.block_threads) / warps;
  std::string words =
      fmt::format("On average {:.0f} of a warp's 32 lanes are active.", launch.active_lanes);
  if (unused_lanes > 0)
    words += fmt::format(" The block's size leaves {} of its last warp idle.",
                         count_of(unused_lanes, "lane"));
  if (launch.active_lanes > 0.9 * used_lanes || launch.lines.empty()) return words;

  const auto wastes_less = [&](const LineEstimate& a, const LineEstimate& b) {
    return a.instructions * (used_lanes - a.active_lanes) <
           b.instructions * (used_lanes - b.active_lanes);
  };
  const LineEstimate& worst =
      *std::max_element(launch.lines.begin(), launch.lines.end(), wastes_less);
  return words + fmt::format(" Warp divergence costs the most at line {}, with {:.0f}.", worst.line,
                             worst.active_lanes);
}

}  // namespace

std::string format_roughly(double seconds) {
  const std::string three_digits = format_seconds(std::stod(fmt::format("{:.1e}", seconds)));
  return fmt::format("{:g}{}", std::stod(three_digits),
                     three_digits.substr(three_digits.find(' ')));
}

LaunchWords launch_words(const LaunchGroup& group, const std::string& gpu) {
  const LaunchEstimate& launch = group.slowest;
  std::vector<std::string> facts;
  if (group.measured.count > 0)
    facts.push_back("Measured on this GPU: " + times_words(group.measured, format_seconds));
  if (!launch.next_step.empty()) facts.push_back("Next: " + launch.next_step);
  if (launch.registers > 0) facts.push_back(resource_words(launch) + ' ' + occupancy_words(launch));
  if (launch.active_lanes > 0) facts.push_back(idle_lane_words(launch));
  return {heading_words(group), estimate_words(group, gpu), facts};
}

std::string left_out_words(const LaunchGroups& groups) {
  const auto count = static_cast<double>(groups.left_out);
  if (count == 0) return "";
  return fmt::format("`--json FILE` also lists {} other {}.", format_count(count),
                     count == 1 ? "launch" : "launches");
}

}  // namespace ladder
