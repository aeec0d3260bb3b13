/// @file
/// Which stretch of which random sequence each thread has drawn, to find draws that are repeated.
#pragma once

#include <curand_kernel.h>

#include <map>
#include <tuple>

#include "cpu_device/runtime/execution/thread.hpp"

namespace ladder::cpu_device {

class RandomLedger {
 public:
  /// The thread is about to draw `words` from the state.
  void draw(const Thread& thread, const RandomState& state, unsigned words);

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

    bool is_of(const Thread& drawer) const;
  };

  void start_stretch(const Thread& thread, const RandomState& state, const Position& end);
  void report_repeat(const Thread& thread, const RandomState& state, const Stretch& earlier);

  std::map<Position, Stretch> stretches_;  ///< By their start. They never overlap.
  Stretch* growing_ = nullptr;             ///< The one that the last draw extended.
  Position growth_limit_;                  ///< Where the one after it starts.
};

RandomLedger& random_ledger();

}  // namespace ladder::cpu_device
