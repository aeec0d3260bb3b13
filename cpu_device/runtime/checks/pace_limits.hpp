/// @file
/// How long a launch may go on, and what is said meanwhile.
#pragma once

#include "cpu_device/engine/observer.hpp"

namespace ladder::cpu_device {

class CheckedLaunch;

class Pace {
 public:
  explicit Pace(CheckedLaunch& launch);

  /// Shows progress. May abandon the launch, or end the process.
  void check(const engine::Progress& progress);

 private:
  void check_duration(std::int64_t ended_threads) const;

  CheckedLaunch& launch_;
  double start_seconds_;
  std::int64_t ended_threads_ = 0;
  std::int64_t steps_at_last_end_ = 0;
};

/// Basic blocks of checked code that this host thread has run.
extern constinit thread_local std::int64_t host_steps;

void show_host_progress();

}  // namespace ladder::cpu_device
