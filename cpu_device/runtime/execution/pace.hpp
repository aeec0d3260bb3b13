/// @file
/// Watches a launch's progress: finds endless loops, and refuses work that would take too long.
#pragma once

#include <cstdint>

namespace ladder::cpu_device {

struct Launch;

/// Basic blocks that this host thread may still run before `Pace::take_stock` is due.
extern constinit thread_local int steps_until_stocktaking;

/// What takes the place of `Pace::take_stock` outside kernels. It only shows progress.
void take_stock_of_host();

class Pace {
 public:
  /// Counting each basic block costs a decrement, and the rest is done once in so many.
  static constexpr int stocktaking_steps = 1 << 16;

  Pace(const Launch& launch, double thread_count);

  void thread_finished() { ++finished_threads_; }

  /// A switch of threads takes about as long as a few basic blocks.
  static void count_switch() { steps_until_stocktaking -= 4; }

  /// May abandon the launch, or end the process.
  void take_stock();

  /// Basic blocks run so far.
  std::int64_t steps() const { return steps_ + interval_ - steps_until_stocktaking; }

 private:
  void check_for_endless_loop();
  void check_duration();

  const Launch& launch_;
  double thread_count_;
  double start_seconds_;
  int interval_;
  std::int64_t steps_ = 0;
  std::int64_t next_check_steps_ = stocktaking_steps;
  std::int64_t finished_threads_ = 0;
  std::int64_t finished_at_last_check_ = 0;
  std::int64_t steps_at_last_finish_ = 0;
};

}  // namespace ladder::cpu_device
