/// @file
/// One CUDA thread of the block that is running.
#pragma once

#include <vector_types.h>

#include <vector>

#include "cpu_device/runtime/execution/lanes.hpp"
#include "cpu_device/runtime/limits.hpp"
#include "cpu_device/runtime/memory/byte_ranges.hpp"
#include "cpu_device/runtime/reporting/places.hpp"

extern "C" uint3 threadIdx;
extern "C" uint3 blockIdx;
extern "C" dim3 blockDim;
extern "C" dim3 gridDim;

namespace ladder::cpu_device {

class Fiber;
struct Launch;

enum class WarpOperation : std::uint8_t { sync, shuffle, ballot, match, reduce, active_mask };

/// What a thread brings to a barrier or a warp operation, and what it takes away.
struct Meeting {
  Caller caller{};
  WarpOperation operation = WarpOperation::sync;
  unsigned lanes = 0;
  int source_lane = 0;  ///< Of a shuffle. A reduction keeps its kind here.
  std::uint64_t offered = 0;
  std::uint64_t result = 0;
};

/// Where a thread got a value that a GPU leaves undefined: a shuffle from a lane that was not
/// there.
struct UndefinedShuffle {
  bool happened = false;
  unsigned site = 0;
  int lane = 0;
  int source_lane = 0;
  bool source_in_mask = false;
};

struct AsyncCopy {
  ByteRange target;
  unsigned site = 0;
  int group = 0;
};

struct Thread {
  ByteRange stack;  ///< Its local memory.
  Launch* launch = nullptr;
  int index = 0;
  uint3 coordinates{};
  Fiber* fiber = nullptr;  ///< Null before it starts and after it ends.
  Meeting meeting;
  UndefinedShuffle undefined;
  bool has_fenced = false;
  int polls = 0;
  long long clock_reads = 0;
  int committed_groups = 0;
  std::vector<AsyncCopy> copies_in_flight;

  int warp() const { return index / limits::warp_lanes; }
  int lane() const { return index % limits::warp_lanes; }

  /// The innermost line of checked code at the barrier or warp operation where it waits.
  Place waiting_place() const { return CallStack::walk(meeting.caller, stack).place(); }
};

/// Null in host code.
extern constinit thread_local Thread* running_thread;

/// For functions that only a kernel may call. In host code it reports that, and ends the process.
Thread& kernel_thread();

}  // namespace ladder::cpu_device
