/// @file
/// Holds a process and all its descendants to an allowance, by looking at them in /proc.
///
/// Control groups would need root, and a limit on address space would stop CUDA from starting.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <vector>

namespace ladder::classroom {

struct Allowance {
  /// Time spent waiting for a core does not count, so a crowded machine fails nobody.
  double seconds = 0;
  double memory_bytes = 0;
  double processes = 0;  ///< Threads count too, beyond the few per core that libraries start.
  double disk_bytes = 0;
};

enum class Breach { none, time, memory, processes, disk };

class Watchdog {
 public:
  /// Watches the children of the calling thread, and what they write in `folder`.
  Watchdog(const Allowance& allowance, std::filesystem::path folder);

  /// Call it many times a second.
  Breach look();

  /// Whether this kernel lists a thread's children.
  static bool is_possible();

 private:
  using Clock = std::chrono::steady_clock;

  struct ThreadTimes {
    double running_seconds = 0;
    double waiting_seconds = 0;
  };

  double fair_seconds(const std::vector<std::filesystem::path>& threads);

  Allowance allowance_;
  std::filesystem::path folder_;
  std::map<std::filesystem::path, ThreadTimes> times_;
  double wall_seconds_ = 0;
  Clock::time_point last_look_ = Clock::now();
  int looks_ = 0;
};

}  // namespace ladder::classroom
