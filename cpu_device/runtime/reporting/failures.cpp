#include "cpu_device/runtime/reporting/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "common/report/text.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

struct FailedCall {
  std::string call;
  Failure failure;
  CallStack stack;
  bool noticed = false;
};

struct Failures {
  std::mutex mutex;
  std::vector<FailedCall> unreported;
  cudaError_t device_fault = cudaSuccess;
  bool is_fault_revealed = false;
  bool work_lost = false;
};

/// Whether the line does something with what the call returns, as in `if (call(...) != ...)`.
bool uses_status(const Place& place, const std::string& call) {
  const std::string line = place.source();
  const size_t name = line.find(call);
  if (name == std::string::npos) return false;
  const std::string before = trim(line.substr(0, name));
  return before.ends_with('(') || before.ends_with('=') || before.ends_with("return");
}

void report_failed_call(const FailedCall& failed, bool went_wrong) {
  const Place place =
      failed.failure.place.file.empty() ? failed.stack.place() : failed.failure.place;
  const bool is_launch = failed.failure.kind == Kind::launch;
  const bool noticed = failed.noticed || (!is_launch && uses_status(place, failed.call));
  std::string message = fmt::format("{} failed: {}", failed.call, failed.failure.reason);
  if (!noticed) {
    message += is_launch ? "\nNothing noticed, and the kernel never ran. Check cudaGetLastError() "
                           "after every launch."
                         : "\nNothing noticed. Check the status that every call returns.";
  }
  const bool is_error = went_wrong || !noticed;
  if (is_error) lasting<Failures>().work_lost = true;
  report(failed.failure.kind, place, message, is_error ? Severity::error : Severity::advice);
}

}  // namespace

void note_failure(const std::string& call, const Failure& failure) {
  auto& failures = lasting<Failures>();
  const bool is_echo =
      failures.device_fault != cudaSuccess || failure.error == cudaErrorStreamCaptureInvalidated;
  if (is_muted() || is_echo) return;
  const FailedCall failed{call, failure, CallStack::capture(), /*noticed=*/false};
  if (failure.kind != Kind::api && failure.kind != Kind::launch) {
    failures.work_lost = true;
    report(failure.kind, failed.stack.place(), fmt::format("{} failed: {}", call, failure.reason));
    return;
  }
  const std::lock_guard lock(failures.mutex);
  const bool is_repeat =
      std::any_of(failures.unreported.begin(), failures.unreported.end(),
                  [&](const FailedCall& earlier) { return earlier.stack == failed.stack; });
  if (!is_repeat) failures.unreported.push_back(failed);
}

void note_failures_noticed() {
  auto& failures = lasting<Failures>();
  const std::lock_guard lock(failures.mutex);
  for (FailedCall& failed : failures.unreported) failed.noticed = true;
}

void report_failed_calls(bool went_wrong) {
  auto& failures = lasting<Failures>();
  std::unique_lock lock(failures.mutex);
  const std::vector<FailedCall> unreported = std::exchange(failures.unreported, {});
  lock.unlock();
  for (const FailedCall& failed : unreported) report_failed_call(failed, went_wrong);
}

void set_device_fault(cudaError_t error) {
  lasting<Failures>().device_fault = error;
  lasting<Failures>().is_fault_revealed = false;
}

void reveal_device_fault() { lasting<Failures>().is_fault_revealed = true; }

cudaError_t revealed_device_fault() {
  return lasting<Failures>().is_fault_revealed ? device_fault() : cudaSuccess;
}

cudaError_t device_fault() { return lasting<Failures>().device_fault; }

bool some_work_was_lost() { return lasting<Failures>().work_lost || device_fault() != cudaSuccess; }

void forget_failures() {
  set_device_fault(cudaSuccess);
  lasting<Failures>().work_lost = false;
}

}  // namespace ladder::cpu_device
