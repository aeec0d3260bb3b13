/// @file
/// Sends a sample's accesses through the L1 and L2 caches.
#pragma once

#include "cpu_device/estimate/trace.hpp"

namespace ladder::cpu_device::estimate {

struct CacheSetting {
  double l1_bytes_for_block = 0;
  double l2_bytes_for_block = 0;
  double scale = 1;  ///< The launch's work, over the sample's.
};

struct Traffic {
  /// By allocation: of the sample's misses in L2, the share that the whole launch would have. A
  /// sample meets most lines for the first time, where the launch finds them left by earlier
  /// blocks.
  std::vector<double> miss_shares;
  std::vector<bool> is_written;
  double memory_bytes = 0;

  /// The longest queue of atomics in one place, in the device's cycles, and who makes it.
  double crowded_cycles = 0;
  u32 crowded_position = 0;
};

/// Gives each global access of the sample its source, and its cycles of L2 and of the memory.
Traffic run_caches(const GpuTable& gpu, const std::vector<Work>& work, const CacheSetting& setting,
                   Sample& sample);

}  // namespace ladder::cpu_device::estimate
