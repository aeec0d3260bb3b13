#include "cpu_device/runtime/reporting/findings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <set>
#include <tuple>

#include "common/report/records.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/process.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {
namespace {

struct Reported {
  std::recursive_mutex mutex;
  std::set<std::tuple<Kind, Severity, std::string, int>> places;
  std::set<std::pair<Kind, Address>> sites;
};

std::atomic<int> mute_depth = 0;

}  // namespace

void report(Kind kind, const Place& place, const std::string& message, Severity severity) {
  if (is_muted()) return;
  auto& reported = lasting<Reported>();
  const std::lock_guard lock(reported.mutex);
  if (severity == Severity::error) report_failed_calls(/*went_wrong=*/true);
  // Of course memory is unwritten, if the call that was to write it failed.
  if (kind == Kind::uninitialized && some_work_was_lost()) return;
  if (!reported.places.emplace(kind, severity, place.file, place.line).second) return;
  emit(Finding{kind, severity, place.file, place.line, message});
}

bool is_first_at(Kind kind, Address site) {
  if (is_muted()) return false;
  auto& reported = lasting<Reported>();
  const std::lock_guard lock(reported.mutex);
  return reported.sites.insert({kind, site}).second;
}

std::string both_sides(const Place& place, const std::string& action, const Place& other_place,
                       const std::string& other_action) {
  return fmt::format("{}  {}\n{}  {}\n", place.text(), action, other_place.text(), other_action);
}

Muted::Muted() { ++mute_depth; }
Muted::~Muted() { --mute_depth; }

bool is_muted() { return mute_depth > 0; }

void end_process(int status) {
  save_process_profile();
  std::fflush(nullptr);
  _exit(status);
}

void refuse_feature(const std::string& feature) {
  const Place place = here();
  emit(Unsupported{place.file.empty() ? feature : fmt::format("{} at {}", feature, place.text())});
  end_process(2);
}

}  // namespace ladder::cpu_device
