/// @file
/// How often to run something, in what order, and what to make of the times.
#pragma once

#include <functional>
#include <vector>

#include "common/timing/clock.hpp"

namespace ladder::timing {

struct Timing {
  double seconds = 0;  ///< The median.
  double spread = 0;   ///< The interquartile range over the median.
};

/// `samples` holds at least one time.
Timing summarize(std::vector<double> samples);

/// When one contender has been run often enough.
struct Budget {
  double seconds = 0.1;  ///< To spend after the first run, setting up included.
  int min_runs = 3;      ///< With the first, which only warms up.
  int max_runs = 250;
  double limit_seconds = 1;  ///< A second run as long as this is the last.
};

constexpr Budget single_run{.max_runs = 1};

/// Runs once, and returns the seconds that count.
using Contender = std::function<double()>;

/// Times each contender. They take turns, so that all meet the same clocks and the same heat. The
/// first run and the first fifth of the others are a warm-up, unless there is no other run.
std::vector<Timing> time_in_turns(const std::vector<Contender>& contenders, const Budget& budget,
                                  const std::function<double()>& clock = now_seconds);

/// The median of `run`, by the same rules, where there is nothing to take turns with.
double median_seconds(const Contender& run, const Budget& budget = {});

}  // namespace ladder::timing
