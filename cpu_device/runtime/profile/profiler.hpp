/// @file
/// All that one profile collects.
#pragma once

#include "cpu_device/runtime/profile/timeline.hpp"
#include "cpu_device/runtime/profile/traffic.hpp"

namespace ladder::cpu_device {

class Profiler {
 public:
  Traffic& traffic() { return traffic_; }
  Timeline& timeline() { return timeline_; }

  /// For the counts that are plain sums.
  Profile& totals() { return totals_; }

  Profile result() const {
    Profile result = totals_;
    result.lines = traffic_.lines();
    result.timeline = timeline_.operations();
    result.overlap = timeline_.overlap({Engine::upload, Engine::download});
    result.download_overlap = timeline_.overlap({Engine::download});
    return result;
  }

 private:
  Traffic traffic_;
  Timeline timeline_;
  Profile totals_;
};

/// Null while nothing is being profiled.
inline constinit Profiler* profiler = nullptr;

}  // namespace ladder::cpu_device
