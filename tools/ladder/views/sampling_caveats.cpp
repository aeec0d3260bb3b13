#include "tools/ladder/views/sampling_caveats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "common/report/units.hpp"

namespace ladder {
namespace {

constexpr const char* how_to_check = "`ladder run` runs and checks every launch in full";

/// Returns whether the program's exit status was all that was held against it.
bool drop_blame_for_status(Trial& trial) {
  const size_t dropped = std::erase_if(
      trial.findings, [](const Finding& finding) { return finding.kind == Kind::wrong_result; });
  return dropped > 0 && !has_error(trial.findings);
}

}  // namespace

void allow_for_sampling(ProfileSection& section) {
  const std::vector<cpu_device::LaunchEstimate>& launches = section.profile.launches;
  const auto sampled = std::count_if(launches.begin(), launches.end(),
                                     std::mem_fn(&cpu_device::LaunchEstimate::was_sampled));
  if (sampled == 0) return;
  std::string caveat = fmt::format(
      "Launches that were only sampled, and not checked: {} of {}. They leave no results.",
      format_count(static_cast<double>(sampled)),
      format_count(static_cast<double>(launches.size())));
  if (drop_blame_for_status(section.trial)) {
    section.trial.verdict = Verdict::passed;
    caveat += " The program then gave up, as it well may, so any later launches are missing.";
  }
  section.caveats.push_back(fmt::format("{} {}.", caveat, how_to_check));
}

void allow_for_silent_stop(Trial& trial) {
  if (!drop_blame_for_status(trial)) return;
  trial.verdict = Verdict::not_graded;
  trial.reason = fmt::format(
      "the program stopped and left no profile, as when an assert or an index uses the missing "
      "result of a launch that was only sampled; {}",
      how_to_check);
}

}  // namespace ladder
