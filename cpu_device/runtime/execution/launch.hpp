/// @file
/// One run of a kernel over its grid.
#pragma once

#include <ladder/launch.h>

#include <functional>
#include <string>
#include <vector>

#include "cpu_device/runtime/execution/pace.hpp"
#include "cpu_device/runtime/execution/races.hpp"
#include "cpu_device/runtime/execution/scheduler.hpp"
#include "cpu_device/runtime/execution/site_table.hpp"
#include "cpu_device/runtime/streams/queue.hpp"

namespace ladder::cpu_device {

struct Launch {
  /// `shared_limit_bytes` is for static and dynamic shared memory together.
  Launch(const KernelCall& kernel_call, void** argument_values, const LaunchShape& launch_shape,
         size_t shared_limit_bytes);

  /// Runs every block, or until a fault. Returns what the stream has to know.
  Submission run();

  /// Prepares a buffer for this launch, when it is first touched.
  void open(Buffer& buffer);

  /// Stamps hold 25 bits of the clock. Before it passes that, the history of accesses is dropped.
  void keep_clock_in_range() {
    if (order.now() >= Stamp::last_tick) forget_accesses();
  }

  /// "thread (3,1)"
  std::string name_in_block(int thread) const;
  /// "thread (3,1) of block (2,0)"
  std::string name_of(int thread, std::int64_t block) const;
  std::string name_of(const Thread& thread) const { return name_of(thread.index, block_number); }

  /// The value of a pointer argument; 0 for any other.
  Address pointer_argument(int index) const;
  /// The variable that was passed, if it was one.
  std::string argument_name(int index) const;

  ThreadOrder order;
  SiteTable sites;
  const KernelCall& call;
  void** const arguments;
  const LaunchShape shape;
  const std::int64_t number;  ///< Counts the process's launches, from 1.
  Scheduler scheduler;
  Races races;
  Pace pace;

  std::int64_t block_number = 0;
  int barrier_votes = 0;
  Address last_barrier = 0;  ///< The site of the one that this block passed last, if any.
  size_t static_shared_bytes = 0;
  bool barriers_diverged = false;
  bool stored_undefined_value = false;
  bool has_global_atomics = false;
  bool repeats_own_draws = false;
  bool repeats_earlier_draws = false;
  /// Findings that depend on how the launch turns out.
  std::vector<std::function<void()>> afterwards;

 private:
  void name_buffers_by_arguments() const;
  void check_variables_as_arguments() const;
  void start_block();
  void forget_accesses();
  void count_shared(const Buffer& buffer);
  void close(Buffer& buffer, Submission& submission);

  size_t shared_limit_bytes_;
  std::vector<Buffer*> opened_;
};

/// The one buffer behind every `extern __shared__` array.
Buffer& dynamic_shared_buffer();

}  // namespace ladder::cpu_device
