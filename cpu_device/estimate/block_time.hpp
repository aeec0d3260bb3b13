/// @file
/// How long a block would take with a multiprocessor to itself, and what it asks of each resource.
///
/// A warp issues its instructions in order, and stalls until their inputs are ready. ptxas moves
/// loads ahead, though not past a branch, a barrier or a store that could change what they read.
/// Between two barriers, warps hide each other's stalls.
#pragma once

#include "cpu_device/estimate/caches.hpp"

namespace ladder::cpu_device::estimate {

/// What is the same for every block of a launch.
struct Circumstances {
  const GpuTable& gpu;
  const Launch& launch;
  const std::vector<Work>& work;
  const Sample& sample;
  const Traffic& traffic;
  /// The average multiprocessor's blocks over the busiest's. The others leave it more of the
  /// memory.
  double crowding = 1;
  /// Of the threads' local memory, the shares that do not fit in L1, and in L2.
  double local_l1_misses = 0;
  double local_l2_misses = 0;
};

/// Sums over the sample, for one instruction.
struct Account {
  Demands demands{};
  double stalls = 0;  ///< The cycles for which warps waited for its result.
  InstructionFigures figures{};
};

struct BlockTime {
  Demands demands{};
  double cycles = 0;
};

/// Also adds to `accounts`, which are by position.
BlockTime time_block(const Circumstances& circumstances, const BlockTrace& block,
                     std::vector<Account>& accounts);

}  // namespace ladder::cpu_device::estimate
