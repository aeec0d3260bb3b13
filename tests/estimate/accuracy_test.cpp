/// @file
/// Holds the estimate to the times in times.tsv: an H100's, or with `LADDER_FOR=h200` an H200's.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "common/report/json.hpp"
#include "common/report/text.hpp"
#include "cpu_device/gpus/gpu_table.hpp"
#include "tests/estimate/accuracy_chart.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/process.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder {
namespace {

using Comparisons = std::vector<Comparison>;

constexpr const char* ladder_program = LADDER_BINARY_DIR "/bin/ladder";
const std::filesystem::path trials_folder = LADDER_SOURCE_DIR "/tests/estimate";

/// Each program's launches, in order.
std::map<std::string, Comparisons> recorded_on(const std::string& gpu) {
  const std::vector<std::string> rows = split_lines(read_file(trials_folder / "times.tsv"));
  const std::vector<std::string> heading = split(rows.front(), '\t');
  const size_t column = std::ranges::find(heading, gpu) - heading.begin();
  REQUIRE_MESSAGE(column < heading.size(), "No times were recorded on ", gpu);
  std::map<std::string, Comparisons> programs;
  for (size_t row = 1; row < rows.size(); ++row) {
    const std::vector<std::string> cells = split(rows[row], '\t');
    programs[cells.at(0)].push_back({cells.at(0), cells.at(1), std::stod(cells.at(column))});
  }
  return programs;
}

void add_estimates(const std::string& program, Comparisons& launches) {
  const ScratchFolder scratch;
  const std::string report = scratch.path() / "report.json";
  const ProcessResult result =
      run_process({.arguments = {ladder_program, "profile", trials_folder / program, "--device",
                                 "cpu", "--json", report},
                   .limit_seconds = 600});
  REQUIRE_MESSAGE(result.succeeded(), result.output);
  const std::vector<Json> estimates =
      Json::load(report).value_or(Json())["sections"].items().at(0)["launches"].items();
  REQUIRE(estimates.size() == launches.size());
  for (size_t i = 0; i < launches.size(); ++i)
    launches[i].estimated_microseconds = estimates[i]["seconds"].number() * 1e6;
}

struct Accuracy {
  double median_factor = 0;
  double worst_factor = 0;
  double share_within_half = 0;  ///< Within a factor of 1.5.
  double share_in_order = 0;     ///< Of the pairs whose times differ by over 25%.
};

Accuracy accuracy_of(const Comparisons& all) {
  std::vector<double> factors;
  double pairs = 0;
  double pairs_in_order = 0;
  for (const Comparison& one : all) {
    const double ratio = one.estimated_microseconds / one.measured_microseconds;
    factors.push_back(std::max(ratio, 1 / ratio));
    for (const Comparison& other : all) {
      if (other.measured_microseconds <= 1.25 * one.measured_microseconds) continue;
      ++pairs;
      pairs_in_order += other.estimated_microseconds > one.estimated_microseconds ? 1 : 0;
    }
  }
  std::ranges::sort(factors);
  const auto within_half = std::ranges::upper_bound(factors, 1.5) - factors.begin();
  return {factors[factors.size() / 2], factors.back(),
          static_cast<double>(within_half) / static_cast<double>(factors.size()),
          pairs_in_order / pairs};
}

/// The limits are the figures in docs/learn/estimates.md, with room for another version of nvcc.
void check_accuracy(const Comparisons& all, const Accuracy& limits) {
  const Accuracy it = accuracy_of(all);
  fmt::print("{} launches: median {:.3f}, worst {:.2f}, {:.1f}% within 1.5, {:.1f}% in order\n",
             all.size(), it.median_factor, it.worst_factor, 100 * it.share_within_half,
             100 * it.share_in_order);
  CHECK(it.median_factor <= limits.median_factor);
  CHECK(it.worst_factor <= limits.worst_factor);
  CHECK(it.share_within_half >= limits.share_within_half);
  CHECK(it.share_in_order >= limits.share_in_order);
}

TEST_CASE("estimates are near the recorded times") {
  std::string gpu = toolchain::environment_variable(cpu_device::gpu_variable);
  if (gpu.empty()) gpu = "h100";
  Comparisons all;
  for (auto& [program, launches] : recorded_on(gpu)) {
    add_estimates(program, launches);
    all.insert(all.end(), launches.begin(), launches.end());
  }
  write_file(LADDER_BINARY_DIR "/tests/estimates.svg",
             accuracy_chart(all, cpu_device::load_gpu_table(gpu).name));

  const auto basics = std::partition(all.begin(), all.end(), std::mem_fn(&Comparison::is_judge));
  check_accuracy({all.begin(), basics}, {1.19, 3.2, 0.85, 0.96});
  check_accuracy({basics, all.end()}, {1.14, 1.6, 0.95, 0.98});
}

}  // namespace
}  // namespace ladder
