#include "cpu_device/runtime/execution/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "cpu_device/runtime/execution/fiber.hpp"
#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/execution/meetings.hpp"
#include "cpu_device/runtime/profile/profiler.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {

Scheduler::Scheduler(Launch& launch, dim3 block)
    : launch_(launch),
      threads_(size_t{block.x} * block.y * block.z),
      warp_count_((threads_.size() + limits::warp_lanes - 1) / limits::warp_lanes) {
  for (unsigned i = 0; i < threads_.size(); ++i) {
    threads_[i].launch = &launch;
    threads_[i].index = static_cast<int>(i);
    threads_[i].coordinates = {i % block.x, i / block.x % block.y, i / block.x / block.y};
  }
}

std::span<Thread> Scheduler::lanes_of(int warp) {
  const std::span<Thread> rest = threads().subspan(size_t{limits::warp_lanes} * warp);
  return rest.first(std::min<size_t>(rest.size(), limits::warp_lanes));
}

bool Scheduler::run_block() {
  for (int warp = 0; warp < static_cast<int>(warp_count_); ++warp) {
    const unsigned lanes = whole_warp_mask >> (limits::warp_lanes - lanes_of(warp).size());
    warps_[warp] = {.live = lanes, .runnable = lanes};
  }
  warp_ = 0;
  resume(threads_.data());
  if (device_fault() == cudaSuccess) return true;
  Fiber::abandon_all();
  return false;
}

/// Each fiber's whole life. One that ends a thread goes idle and is, as a rule, taken at once for
/// the next, so a kernel without barriers runs on a single stack.
void Scheduler::run_threads() {
  while (true) {
    Thread& thread = *running_thread;
    Launch& launch = *thread.launch;
    launch.call.run_thread(launch.call.callee, launch.arguments);
    launch.scheduler.finish(thread);
  }
}

void Scheduler::finish(Thread& thread) {
  launch_.pace.thread_finished();
  warps_[warp_].live &= ~lane_bit(thread.lane());
  warps_[warp_].runnable &= ~lane_bit(thread.lane());
  std::exchange(thread.fiber, nullptr)->give_back();
  switch_away(thread);
}

void Scheduler::wait_at_barrier(Thread& thread) {
  warps_[warp_].runnable &= ~lane_bit(thread.lane());
  switch_away(thread);
}

void Scheduler::wait_for_lanes(Thread& thread) {
  warps_[warp_].meeting |= lane_bit(thread.lane());
  wait_at_barrier(thread);
}

void Scheduler::let_other_lanes_run(Thread& thread) { switch_away(thread); }

void Scheduler::let_block_run(Thread& thread) {
  warps_[warp_].polling |= lane_bit(thread.lane());
  wait_at_barrier(thread);
}

void Scheduler::abandon(cudaError_t fault) {
  set_device_fault(fault);
  running_thread = nullptr;
  Fiber::host().switch_to();
  __builtin_unreachable();
}

void Scheduler::switch_away(Thread& thread) {
  launch_.races.settle();
  Pace::count_switch();
  thread.polls = 0;
  if (profiler != nullptr) profiler->traffic().replay(warps_[warp_].runnable);
  resume(next_thread(thread.lane()));
}

/// Null returns to the host, at the end of the block.
void Scheduler::resume(Thread* thread) {
  running_thread = thread;
  if (thread == nullptr) return Fiber::host().switch_to();
  if (thread->fiber == nullptr) {
    thread->fiber = &Fiber::take(run_threads);
    thread->stack = thread->fiber->stack();
    thread->undefined = {};
    thread->has_fenced = false;
    thread->clock_reads = 0;
    thread->copies_in_flight.clear();
  }
  threadIdx = thread->coordinates;
  thread->fiber->switch_to();
}

Thread* Scheduler::next_thread(int after_lane) {
  unsigned lanes = warps_[warp_].runnable & (whole_warp_mask << after_lane << 1);
  if (lanes == 0) {
    while (!find_runnable_warp()) {
      if (!wake_block()) return nullptr;
    }
    lanes = warps_[warp_].runnable;
  }
  return &threads_[warp_ * limits::warp_lanes + std::countr_zero(lanes)];
}

bool Scheduler::find_runnable_warp() {
  for (; warp_ < static_cast<int>(warp_count_); ++warp_) {
    Warp& warp = warps_[warp_];
    if (warp.runnable == 0 && warp.meeting != 0) complete_warp_operations(launch_, warp_);
    if (warp.runnable != 0) return true;
  }
  warp_ = 0;
  return false;
}

/// No thread can run. Returns false if that is because all have ended.
bool Scheduler::wake_block() {
  bool any_polling = false;
  bool any_live = false;
  for (Warp& warp : warps()) {
    any_polling |= warp.polling != 0;
    any_live |= warp.live != 0;
    warp.runnable = std::exchange(warp.polling, 0);
  }
  if (any_live && !any_polling) complete_barrier(launch_);
  return any_live;
}

}  // namespace ladder::cpu_device
