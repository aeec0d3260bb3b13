// __syncthreads, and the fences.
#include <fmt/core.h>
#include <ladder/warp.h>

#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/execution/meetings.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

[[noreturn]] void report_missing_lane(Launch& launch, int warp) {
  const Warp& masks = launch.scheduler.warps()[warp];
  const std::span<Thread> lanes = launch.scheduler.lanes_of(warp);
  const Thread& waiting = lanes[std::countr_zero(masks.meeting)];
  const Thread* missing = &waiting;
  for_each_lane(waiting.meeting.lanes & masks.live, [&](int lane) {
    const Meeting& other = lanes[lane].meeting;
    const bool agrees = (masks.meeting & lane_bit(lane)) != 0 &&
                        other.lanes == waiting.meeting.lanes &&
                        other.operation == waiting.meeting.operation;
    if (!agrees && missing == &waiting) missing = &lanes[lane];
  });
  const Place place = waiting.waiting_place();
  report(Kind::barrier, place,
         both_sides(place,
                    fmt::format("{} waits for the lanes of mask {:#010x}", launch.name_of(waiting),
                                waiting.meeting.lanes),
                    missing->waiting_place(),
                    fmt::format("but lane {} waits here, for something else", missing->lane())) +
             "Every lane in the mask must make the same call with the same mask. Which lanes "
             "really get there?");
  Scheduler::abandon(cudaErrorLaunchFailure);
}

[[noreturn]] void report_different_barriers(Launch& launch, const Thread& one,
                                            const Thread& other) {
  launch.barriers_diverged = true;
  const Place place = one.waiting_place();
  report(Kind::barrier, place,
         both_sides(place, launch.name_of(one) + " waits at this barrier", other.waiting_place(),
                    fmt::format("while {} waits at this one", launch.name_in_block(other.index))) +
             "All threads of a block must reach the same __syncthreads(). Which condition sends "
             "them different ways?");
  Scheduler::abandon(cudaErrorLaunchFailure);
}

void warn_of_early_return(Launch& launch, const Thread& waiting, const Thread& ended) {
  if (!is_first_at(Kind::barrier, waiting.meeting.caller.site)) return;
  report(
      Kind::barrier, waiting.waiting_place(),
      fmt::format("{} has ended without reaching this barrier, where {} waits.\n"
                  "Today's GPUs let the others pass, but it has done none of its share of "
                  "the work before the barrier. Can it stay, and skip only its loads and stores?",
                  launch.name_of(ended), launch.name_in_block(waiting.index)),
      Severity::warning);
}

/// Returns for how many threads the predicate held.
int meet_block(Caller caller, bool predicate) {
  Thread& thread = kernel_thread();
  thread.meeting.caller = caller;
  thread.meeting.offered = predicate ? 1 : 0;
  thread.launch->scheduler.wait_at_barrier(thread);
  return thread.launch->barrier_votes;
}

void fence(bool whole_device) {
  Thread& thread = kernel_thread();
  thread.has_fenced = true;
  thread.launch->order.fence(thread.index, whole_device);
  thread.launch->keep_clock_in_range();
}

}  // namespace

void complete_barrier(Launch& launch) {
  const std::span<Warp> warps = launch.scheduler.warps();
  for (size_t warp = 0; warp < warps.size(); ++warp) {
    if (warps[warp].meeting != 0) report_missing_lane(launch, static_cast<int>(warp));
    warps[warp].runnable = warps[warp].live;
  }
  const Thread* first = nullptr;
  const Thread* ended = nullptr;
  launch.barrier_votes = 0;
  for (const Thread& thread : launch.scheduler.threads()) {
    if (thread.fiber == nullptr) {
      if (ended == nullptr) ended = &thread;
      continue;
    }
    if (first == nullptr) first = &thread;
    if (thread.meeting.caller.site != first->meeting.caller.site) {
      report_different_barriers(launch, *first, thread);
    }
    launch.barrier_votes += static_cast<int>(thread.meeting.offered);
  }
  if (first != nullptr && ended != nullptr) warn_of_early_return(launch, *first, *ended);
  if (first != nullptr) launch.last_barrier = first->meeting.caller.site;
  launch.order.barrier();
  launch.keep_clock_in_range();
}

}  // namespace ladder::cpu_device

namespace device = ladder::cpu_device;

void __syncthreads() { device::meet_block(LADDER_CALLER, false); }
int __syncthreads_count(int predicate) { return device::meet_block(LADDER_CALLER, predicate != 0); }

int __syncthreads_or(int predicate) {
  return device::meet_block(LADDER_CALLER, predicate != 0) > 0 ? 1 : 0;
}

int __syncthreads_and(int predicate) {
  return device::meet_block(LADDER_CALLER, predicate == 0) == 0 ? 1 : 0;
}

void __threadfence_block() { device::fence(/*whole_device=*/false); }
void __threadfence() { device::fence(/*whole_device=*/true); }
void __threadfence_system() { device::fence(/*whole_device=*/true); }

void __nanosleep(unsigned /*nanoseconds*/) {
  device::Thread& thread = device::kernel_thread();
  thread.launch->scheduler.let_block_run(thread);
}
