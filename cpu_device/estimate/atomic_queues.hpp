/// @file
/// Atomics on global memory happen in L2, where those for one place wait for each other.
#pragma once

#include <unordered_map>

#include "cpu_device/estimate/caches.hpp"

namespace ladder::cpu_device::estimate {

class AtomicQueues {
 public:
  explicit AtomicQueues(const GpuTable& gpu) : gpu_(gpu) {}

  void add(const LineUse& use, const Event& event, bool is_float, const BlockTrace& block);

  /// Sets the traffic's `crowded_cycles` and `crowded_position`.
  void find_longest(const Sample& sample, double scale, Traffic& traffic) const;

 private:
  struct Queue {
    double cycles = 0;
    u32 position = 0;
    const BlockTrace* first_block = nullptr;
    const BlockTrace* last_block = nullptr;
  };

  const GpuTable& gpu_;
  std::unordered_map<u64, Queue> by_part_;  ///< One part of L2 serves 512 bytes in a row.
  std::unordered_map<u64, Queue> by_word_;
};

}  // namespace ladder::cpu_device::estimate
