/// @file
/// Counts one launch's requests and operations, as an observer of the engine.
#pragma once

#include <map>
#include <tuple>
#include "cpu_device/engine/observer.hpp"
#include "cpu_device/runtime/kernels/registry.hpp"
#include "cpu_device/runtime/profile/profiler.hpp"

namespace ladder::cpu_device {

class LaunchCounts : public engine::Observer {
 public:
  LaunchCounts(Profiler& counted_in, KernelEntry& entry) : profiler_(counted_in), entry_(entry) {}

 private:
  void on_request(const engine::Warp& warp, const engine::Request& request) override;
  void on_synchronization(const engine::Warp& warp, const engine::Synchronization& event) override;
  bool wants_instructions() const override { return profiler_.counts_flops; }
  void on_instruction(const engine::Warp& warp, const engine::Instruction& instruction) override;

  Profiler& profiler_;
  KernelEntry& entry_;
  /// By instruction, and by whether it is to shared memory, whether it stores, and its bytes.
  std::map<std::tuple<const engine::Instruction*, bool, bool, int>, LineCounts::Tally*> tallies_;
};

}  // namespace ladder::cpu_device
