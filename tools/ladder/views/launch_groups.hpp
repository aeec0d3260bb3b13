/// @file
/// Launches that are alike, gathered so that a program with thousands of them makes a short report.
#pragma once

#include <optional>
#include <vector>

#include "cpu_device/inspect.hpp"

namespace ladder {

struct Launch {
  cpu_device::LaunchEstimate estimate{};
  std::optional<double> measured_seconds{};  ///< On a GPU.
};

/// Pairs each kernel's nth launch with the nth time that `measured`, a GPU's timeline, has it.
std::vector<Launch> with_measurements(const std::vector<cpu_device::LaunchEstimate>& estimates,
                                      const std::vector<cpu_device::Operation>& measured);

/// The times of some launches.
struct LaunchTimes {
  int count = 0;
  double least_seconds = 0;
  double most_seconds = 0;
  double total_seconds = 0;

  void add(double seconds);
};

struct LaunchGroup {
  cpu_device::LaunchEstimate slowest{};  ///< It stands for them all.
  LaunchTimes estimated{};
  LaunchTimes measured{};
  bool is_mixed = false;  ///< They share their code, but not their shape or their time.
};

struct LaunchGroups {
  std::vector<LaunchGroup> shown{};  ///< In the order of their first launches.
  size_t left_out = 0;  ///< How many launches are in the other groups, which take the least time.
};

/// Launches are alike if they have the same code, shape and limit, and nearly the same time. A
/// kernel with many kinds of launch, as when its grid shrinks at each turn, gets one mixed group.
LaunchGroups group_launches(const std::vector<Launch>& launches);

}  // namespace ladder
