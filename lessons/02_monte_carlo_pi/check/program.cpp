// Lesson 02's program also shows how the error falls as the samples grow.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/program/lesson_program.hpp"

namespace ladder::kit {
namespace {

/// Adding 1 to a float this large rounds back to the same float.
constexpr double largest_float_count = 1 << 24;

std::vector<std::string> error_row(double samples, double hits, double seconds) {
  const double estimate = 4 * hits / samples;
  const double deviation = std::sqrt(std::numbers::pi * (4 - std::numbers::pi) / samples);
  return {format_count(samples),
          fmt::format("{:.7f}", estimate),
          fmt::format("{:.1e}", std::abs(estimate - std::numbers::pi)),
          fmt::format("{:.1e}", deviation),
          fmt::format("{:.7f}", 4 * std::min(hits, largest_float_count) / samples),
          device::is_gpu() ? format_seconds(seconds) : ""};
}

/// One call of the step for each power of ten from 1000 to `most_samples`.
void show_errors(Session& session, int step, int64_t most_samples) {
  Table table = Table::of_figures(
      {"samples", "estimate", "error", "1.642/√n", "with a float counter", "one call"});
  for (int64_t samples = 1000; samples <= most_samples; samples *= 10) {
    const std::optional<Timed> call = session.call_once(step, {samples});
    if (!call) return;
    const auto hits = static_cast<double>(worker::unpack<uint64_t>(call->seen.result));
    table.add_row(error_row(call->measurement.samples, hits, main_seconds(call->measurement)));
  }
  if (table.empty()) return;
  session.add_section(
      fmt::format("Step {}'s error. Each further digit costs 100 times the samples, "
                  "and a float counter would stick at 2^24 hits. On a GPU, the smallest calls are "
                  "nearly all set-up.",
                  step),
      table.text());
}

void measure_steps(Session& session) {
  session.measure_chosen();
  if (session.choices().once() || device::is_estimating()) return;
  const Cases cases = session.chosen_cases(3);
  show_errors(session, session.wants(3) ? 3 : 2,
              std::max_element(cases.begin(), cases.end())->front());
}

const Program program({.body = measure_steps});

}  // namespace
}  // namespace ladder::kit
