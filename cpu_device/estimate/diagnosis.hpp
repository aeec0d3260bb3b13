/// @file
/// Puts an estimate into a learner's words: what limits the launch, why, and one next step.
#pragma once

#include "cpu_device/estimate/block_time.hpp"

namespace ladder::cpu_device::estimate {

/// The cycles that the launch would take if only one thing held it back.
struct Bounds {
  Demands demands{};  ///< Of the busiest multiprocessor.
  double latency = 0;
  double block_starts = 0;
  double atomics = 0;
  double launch = 0;
};

/// Sets the estimate's limit, reason, next step and culprit, and each instruction's share of time.
void diagnose(const Circumstances& circumstances, const Bounds& bounds,
              const std::vector<Account>& accounts, Estimate& estimate);

}  // namespace ladder::cpu_device::estimate
