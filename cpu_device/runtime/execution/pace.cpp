#include "cpu_device/runtime/execution/pace.hpp"

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <cstdlib>

#include "common/report/records.hpp"
#include "common/report/units.hpp"
#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/process.hpp"
#include "cpu_device/runtime/profile/profiler.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

constexpr double progress_interval_seconds = 2;

double limit_from(const char* variable, double fallback) {
  const char* text = std::getenv(variable);
  const double limit = text == nullptr ? 0 : std::strtod(text, nullptr);
  return limit > 0 ? limit : fallback;
}

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Whichever host thread asks first is told yes.
bool is_progress_due() {
  static std::atomic<double> last_seconds = wall_seconds();
  const double now_seconds = wall_seconds();
  return now_seconds - last_seconds >= progress_interval_seconds &&
         now_seconds - last_seconds.exchange(now_seconds) >= progress_interval_seconds;
}

/// A harness has a time limit of its own, which progress would keep extending.
void show_progress(const Launch& launch, double share_done) {
  if (is_in_case() || !is_progress_due()) return;
  emit(Progress{fmt::format("The CPU device is {} through kernel {} (launch {})",
                            format_percent(share_done), launch.call.names.kernel, launch.number)});
}

}  // namespace

constinit thread_local int steps_until_stocktaking = 0;

void take_stock_of_host() {
  steps_until_stocktaking = Pace::stocktaking_steps;
  if (is_under_harness() || !is_progress_due()) return;
  emit(Progress{"The CPU device is checking host code at " + here().text()});
}

Pace::Pace(const Launch& launch, double thread_count)
    : launch_(launch),
      thread_count_(thread_count),
      start_seconds_(wall_seconds()),
      interval_(profiler == nullptr ? stocktaking_steps : 0) {  // A profile needs every block.
  steps_until_stocktaking = interval_;
  show_progress(launch, 0);
}

void Pace::take_stock() {
  steps_ = steps();
  steps_until_stocktaking = interval_;
  if (steps_ < next_check_steps_) return;
  next_check_steps_ = steps_ + stocktaking_steps;
  check_for_endless_loop();
  check_duration();
}

void Pace::check_for_endless_loop() {
  static const double step_limit = limit_from("LADDER_STEP_LIMIT", 4e8);
  if (finished_threads_ != finished_at_last_check_) steps_at_last_finish_ = steps_;
  finished_at_last_check_ = finished_threads_;
  if (static_cast<double>(steps_ - steps_at_last_finish_) < step_limit) return;
  report(Kind::hang, here(),
         fmt::format("{} is still in this loop, and no thread has ended for {} steps.\n"
                     "What should make it stop? A thread cannot wait for another block, which may "
                     "not start until this one has ended.\n"
                     "If the loop is only long, use a smaller size or raise LADDER_STEP_LIMIT.",
                     launch_.name_of(kernel_thread()), format_count(step_limit)));
  Scheduler::abandon(cudaErrorLaunchTimeout);
}

void Pace::check_duration() {
  static const double limit_seconds = limit_from("LADDER_KERNEL_SECONDS", 120);
  const double share_done = static_cast<double>(finished_threads_) / thread_count_;
  show_progress(launch_, share_done);
  const double seconds = wall_seconds() - start_seconds_;
  if (seconds < progress_interval_seconds || share_done == 0) return;
  // Threads end in bursts, a block at a time, so give this block the credit in advance.
  const double block_share =
      static_cast<double>(blockDim.x * blockDim.y * blockDim.z) / thread_count_;
  const double expected_seconds = seconds / (share_done + block_share);
  if (expected_seconds < limit_seconds) return;

  const std::string forecast =
      fmt::format("Kernel {} would take about {} on the CPU device, at its pace so far.",
                  launch_.call.names.kernel, format_seconds(expected_seconds));
  if (is_in_case()) {
    report(Kind::hang, here(), forecast + "\nDoes it do far more work than this size needs?");
    Scheduler::abandon(cudaErrorLaunchTimeout);
  }
  emit(Refused{fmt::format("{} Use a smaller size, or raise LADDER_KERNEL_SECONDS from {}.",
                           forecast, limit_seconds)});
  end_process(2);
}

}  // namespace ladder::cpu_device
