/// @file
/// Which stretch of which random sequence each thread has drawn, to find draws that are repeated.
#pragma once

#include <ladder_random.h>

#include <array>
#include <map>
#include <tuple>

#include "cpu_device/runtime/checks/kernel_thread.hpp"
#include "cpu_device/runtime/limits.hpp"

namespace ladder::cpu_device {

class RandomLedger {
 public:
  /// The thread is about to draw `words` from the state.
  void draw(KernelThread thread, const RandomState& state, unsigned words);

  void clear() { *this = {}; }

 private:
  /// Generator, seed, subsequence and position.
  using Position =
      std::tuple<Generator, unsigned long long, unsigned long long, unsigned long long>;

  struct Stretch {
    Position end;
    unsigned long long origin;
    std::int64_t launch;
    std::int64_t block;
    int thread;
    std::int64_t host_writes;  ///< Their count at the time.

    bool is_of(KernelThread drawer) const;
  };

  void start_stretch(KernelThread thread, const RandomState& state, const Position& end);
  void report_repeat(KernelThread thread, const RandomState& state, const Stretch& earlier);

  struct Growth {
    Stretch* stretch = nullptr;
    Position limit;  ///< Where the one after it starts.
  };

  void forget_growth_of(const Stretch& stretch);

  std::map<Position, Stretch> stretches_;  ///< By their start. They never overlap.
  /// By lane, since the lanes of a warp may take turns: the one that its last draw extended.
  std::array<Growth, limits::warp_lanes> growing_;
};

RandomLedger& random_ledger();

}  // namespace ladder::cpu_device
