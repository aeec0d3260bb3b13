/// @file
/// All that `ladder profile` has learned of one step of a lesson, or of the whole of a file.
#pragma once

#include <string>
#include <vector>

#include "tools/ladder/grading/trial.hpp"
#include "tools/ladder/views/launch_groups.hpp"
#include "tools/ladder/views/timeline_view.hpp"

namespace ladder {

struct ProfileSection {
  std::string title{};
  std::string gpu{};  ///< What the estimates are for: "an H100".
  Trial trial{};
  cpu_device::Profile profile{};  ///< The CPU device's counts, and the best timeline there is.
  bool timeline_measured = false;
  std::string timed_case{};            ///< A lesson's case in `profile.launches` and the timeline.
  std::string counted_case{};          ///< A lesson's case in `profile.lines`, which ran in full.
  std::vector<std::string> caveats{};  ///< What is missing or unchecked, and why.

  /// The title, and the case if there is one.
  std::string heading() const;

  Timeline timeline() const;
  std::vector<Launch> launches() const;

  /// The counts of loads and stores, without those of atomics.
  std::vector<cpu_device::LineTraffic> plain_traffic() const;

  /// The counts of the kernels for which no estimate has lines.
  std::vector<cpu_device::LineTraffic> traffic_without_estimate() const;

  /// An entry of the report's `sections`.
  Json json() const;
};

}  // namespace ladder
