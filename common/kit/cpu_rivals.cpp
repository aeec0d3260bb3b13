#include "common/kit/cpu_rivals.hpp"

#include <algorithm>

#include "common/device/properties.hpp"

namespace ladder::kit {

timing::Budget side_budget() {
  return device::is_gpu() ? timing::Budget{.seconds = 0.02, .limit_seconds = 0.1}
                          : timing::single_run;
}

void CpuRivals::time(const std::string& detail, double share, const timing::Action& slice,
                     const std::vector<Span>& spans) {
  const double seconds =
      timing::median_seconds([&] { return timing::host_seconds(slice); }, side_budget());
  for (const Span span : spans.empty() ? std::vector{span_} : spans) {
    baselines_.push_back({"cpu", share < 1 ? detail + scaled_suffix : detail, span, seconds / share,
                          BaselineKind::cpu});
  }
  std::stable_sort(
      baselines_.begin(), baselines_.end(),
      [](const Baseline& left, const Baseline& right) { return left.seconds < right.seconds; });
}

}  // namespace ladder::kit
