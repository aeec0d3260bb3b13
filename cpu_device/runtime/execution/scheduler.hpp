/// @file
/// Runs a block's threads one at a time, always in the same order.
///
/// A thread runs until it ends or waits. A warp's lanes take turns until all of them wait at a
/// barrier, and only then does the next warp start.
#pragma once

#include <driver_types.h>

#include <array>
#include <span>
#include <vector>

#include "cpu_device/runtime/execution/thread.hpp"

namespace ladder::cpu_device {

/// Masks of lanes. A live lane that is in none of the other three waits at a barrier.
struct Warp {
  unsigned live = 0;
  unsigned runnable = 0;
  unsigned polling = 0;  ///< They go on when nothing else can.
  unsigned meeting = 0;  ///< In a warp operation.
};

class Scheduler {
 public:
  Scheduler(Launch& launch, dim3 block);

  /// Runs block `blockIdx`. Returns false if the launch was abandoned.
  bool run_block();

  // The running thread calls these, and each returns when it may go on.
  void wait_at_barrier(Thread& thread);
  void wait_for_lanes(Thread& thread);
  void let_other_lanes_run(Thread& thread);
  /// For a thread that seems to wait for memory to change: all others run first.
  void let_block_run(Thread& thread);

  /// Stops the launch for good, and leaves the device with this fault.
  [[noreturn]] static void abandon(cudaError_t fault);

  std::span<Thread> threads() { return threads_; }
  std::span<Warp> warps() { return {warps_.data(), warp_count_}; }
  std::span<Thread> lanes_of(int warp);

 private:
  [[noreturn]] static void run_threads();
  void finish(Thread& thread);
  void switch_away(Thread& thread);
  void resume(Thread* thread);
  Thread* next_thread(int after_lane);
  bool find_runnable_warp();
  bool wake_block();

  Launch& launch_;
  std::vector<Thread> threads_;
  std::array<Warp, limits::block_warps> warps_;
  size_t warp_count_;
  int warp_ = 0;
};

}  // namespace ladder::cpu_device
