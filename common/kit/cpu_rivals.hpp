/// @file
/// Times the same job without a GPU, on host memory of the judge's own.
#pragma once

#include <string>
#include <vector>

#include "common/report/measurement.hpp"
#include "common/timing/repeats.hpp"

namespace ladder::kit {

/// For the copies and the CPU's baselines, which decide no close race.
timing::Budget side_budget();

class CpuRivals {
 public:
  explicit CpuRivals(Span span) : span_(span) {}

  /// A job that would take long is timed on a slice, which does `share` of it.
  /// `spans` are the step's times that it is fair to compare with: by default, its main one.
  void time(const std::string& detail, double share, const timing::Action& slice,
            const std::vector<Span>& spans = {});

  /// The strongest first.
  const std::vector<Baseline>& baselines() const { return baselines_; }

 private:
  Span span_;
  std::vector<Baseline> baselines_;
};

}  // namespace ladder::kit
