#include "cpu_device/runtime/checks/pace_limits.hpp"

#include <fmt/core.h>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include "common/report/records.hpp"
#include "common/report/units.hpp"
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/checks/shared_faults.hpp"
#include "cpu_device/runtime/process.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

constexpr double progress_interval_seconds = 2;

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

/// The positive number in an environment variable, or else `fallback`.
double limit_from(const char* variable, double fallback) {
  const char* text = std::getenv(variable);
  const double limit = text == nullptr ? 0 : std::strtod(text, nullptr);
  return limit > 0 ? limit : fallback;
}

/// A harness has a time limit of its own, which progress would keep extending.
void show_progress(const CheckedLaunch& launch, double share_done) {
  if (is_in_case() || !is_progress_due()) return;
  emit(Progress{fmt::format("The CPU device is {} through kernel {} (launch {})",
                            format_percent(share_done), launch.entry.name, launch.number)});
}

[[noreturn]] void report_endless_loop(const std::string& evidence) {
  stop_running(
      Kind::hang,
      fmt::format("{} is still in this loop, and {}.\n"
                  "What should make it stop? A thread cannot wait for another block, which may "
                  "not start until this one has ended.",
                  who_runs(), evidence),
      cudaErrorLaunchTimeout);
}

}  // namespace

constinit thread_local std::int64_t host_steps = 0;

void show_host_progress() {
  if (is_under_harness() || !is_progress_due()) return;
  emit(Progress{"The CPU device is checking host code at " + here().text()});
}

Pace::Pace(CheckedLaunch& launch) : launch_(launch), start_seconds_(wall_seconds()) {
  show_progress(launch, 0);
}

void Pace::check(const engine::Progress& progress) {
  if (progress.is_stuck) report_endless_loop("neither a variable nor memory changes any more");
  if (std::exchange(ended_threads_, progress.ended_threads) != progress.ended_threads)
    steps_at_last_end_ = progress.steps;

  // A lesson's cases are small, so there a long loop is an endless one. Elsewhere it may be meant.
  const double step_limit = limit_from("LADDER_STEP_LIMIT", is_in_case() ? 1e7 : INFINITY);
  if (static_cast<double>(progress.steps - steps_at_last_end_) >= step_limit)
    report_endless_loop("no thread has ended for " + format_count(step_limit) + " turns");
  check_duration(progress.ended_threads);
}

void Pace::check_duration(std::int64_t ended_threads) const {
  static const double limit_seconds = limit_from("LADDER_KERNEL_SECONDS", 120);
  const double seconds = wall_seconds() - start_seconds_;
  const double block_share = 1 / static_cast<double>(launch_.shape.block_count());
  const double share_done =
      static_cast<double>(ended_threads) / launch_.shape.block_threads() * block_share;
  show_progress(launch_, share_done);

  // Threads end in bursts, so give the blocks that are running the credit in advance.
  const double expected_seconds =
      launch_.shape.is_cooperative ? seconds : seconds / (share_done + block_share);
  if (seconds < progress_interval_seconds || expected_seconds < limit_seconds) return;
  const std::string forecast = fmt::format(
      "Kernel {} would take {} {} on the CPU device, at its pace so far.", launch_.entry.name,
      ended_threads == 0 ? "at least" : "about", format_seconds(expected_seconds));
  if (is_in_case())
    stop_running(Kind::hang, forecast + "\nDoes it do far more work than this size needs?",
                 cudaErrorLaunchTimeout);
  const std::string doubt =
      ended_threads > 0
          ? ""
          : fmt::format(" No thread has ended yet: should the loop at {} have stopped by now?",
                        here().text());
  emit(Refused{fmt::format("{} Use a smaller size, or raise LADDER_KERNEL_SECONDS from {}.{}",
                           forecast, limit_seconds, doubt)});
  end_process(2);
}

}  // namespace ladder::cpu_device
