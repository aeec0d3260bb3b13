#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/ladder/bench/charting.hpp"

namespace ladder {
namespace {

/// For each step whose kernel does arithmetic, its largest case in its fastest configuration.
std::vector<BenchResult> largest_kernel_cases(const LessonBench& lesson) {
  const auto rank = [](const Measurement& each) {
    return std::pair(each.flops, -each.kernel_seconds);
  };
  std::map<int, BenchResult> by_step;
  for (const BenchResult& result : lesson.results) {
    const Measurement& measurement = result.measurement;
    if (measurement.kernel_seconds <= 0 || measurement.flops <= 0 || measurement.bytes <= 0)
      continue;
    BenchResult& best = by_step[measurement.step];
    if (rank(measurement) > rank(best.measurement)) best = result;
  }
  std::vector<BenchResult> results;
  for (const auto& [step, result] : by_step) results.push_back(result);
  return results;
}

void add_gemm_ladder(std::vector<Chart>& charts, const BenchReport& report) {
  BarChart chart{"The GEMM ladder",
                 "Kernel time at each step's largest case, on the " + report.device};
  Bar rival_bar;
  size_t lessons_drawn = 0;
  for (const LessonBench& lesson : report.lessons) {
    if (!lesson.is_in(gemm_ladder_chart)) continue;
    const size_t bars_before = chart.bars.size();
    for (const BenchResult& result : largest_kernel_cases(lesson)) {
      const Measurement& measurement = result.measurement;
      if (main_work(measurement) != Work::flops) continue;
      const auto bar = [&](const std::string& name, double rate, const char* color) {
        return Bar{fmt::format("{} ({})", name, measurement.label), rate, format_flop_rate(rate),
                   color};
      };
      chart.bars.push_back(
          bar(step_name(lesson, result), main_rate(measurement), Svg::color(lessons_drawn)));
      if (const Baseline* rival = rival_of(measurement)) {
        rival_bar = bar(plain_name(*rival), rate_in(measurement, rival->seconds), Svg::muted);
      }
    }
    lessons_drawn += chart.bars.size() > bars_before ? 1 : 0;
  }
  if (rival_bar.value > 0) chart.bars.push_back(rival_bar);
  if (!chart.bars.empty()) add_chart(charts, "gemm_ladder", chart);
}

void add_roofs(LineChart& chart, const BenchReport& report) {
  const double bandwidth = find_ceiling(report, "memory").per_second;
  if (bandwidth <= 0) return;
  double least = 0.1;
  double most = 100;
  for (const Series& series : chart.series) {
    least = std::min(least, std::pow(10, std::floor(std::log10(series.points.front().x))));
    most = std::max(most, std::pow(10, std::ceil(std::log10(series.points.back().x))));
  }
  for (const std::string name : {"fp64", "fp64-tensor"}) {
    const Ceiling roof = find_ceiling(report, name);
    if (roof.name != name || roof.per_second <= 0) continue;
    const double peak = roof.per_second;
    chart.series.insert(chart.series.begin(),
                        {fmt::format("{} roof, {}", name, format_flop_rate(peak)),
                         Stroke::ceiling,
                         {{least, least * bandwidth}, {peak / bandwidth, peak}, {most, peak}}});
  }
}

void add_roofline(std::vector<Chart>& charts, const BenchReport& report) {
  LineChart chart{
      "Roofline",
      "Each step's largest case, on the " + report.device,
      {"operations for each byte that the problem must move", Scale::powers_of_ten, format_number},
      {"", Scale::powers_of_ten, format_flop_rate}};
  for (const LessonBench& lesson : report.lessons) {
    if (!lesson.is_in(roofline_chart)) continue;
    for (const BenchResult& result : largest_kernel_cases(lesson)) {
      const Measurement& measurement = result.measurement;
      plot_point(
          chart, step_name(lesson, result), Stroke::ours,
          {measurement.flops / measurement.bytes, measurement.flops / measurement.kernel_seconds});
    }
  }
  if (chart.series.empty()) return;
  add_roofs(chart, report);
  add_chart(charts, "roofline", chart);
}

/// The case's `budget` in bytes, or 0 without one, and the words of its other parameters.
std::pair<double, std::string> split_budget(const Measurement& measurement) {
  double bytes = 0;
  std::vector<std::string> others;
  for (const Parameter& parameter : measurement.parameters) {
    if (parameter.name == "budget") {
      bytes = parameter.value;
    } else if (!parameter.text.empty()) {
      others.push_back(parameter.text);
    }
  }
  return {bytes, join(others, " ")};
}

/// "n16384_pinned" for "n=16384 pinned".
std::string as_file_name(std::string label) {
  std::erase_if(label, [](unsigned char each) { return each != ' ' && std::isalnum(each) == 0; });
  std::replace(label.begin(), label.end(), ' ', '_');
  return label;
}

void add_budget_charts(std::vector<Chart>& charts, const BenchReport& report) {
  std::map<std::string, LineChart> by_problem;
  for (const LessonBench& lesson : report.lessons) {
    if (!lesson.is_in(budget_chart)) continue;
    for (const BenchResult& result : lesson.results) {
      if (main_work(result.measurement) != Work::flops) continue;
      const auto [budget_bytes, problem] = split_budget(result.measurement);
      if (budget_bytes > 0)
        plot_result(by_problem[problem], step_name(lesson, result), result, budget_bytes);
    }
  }

  for (auto& [problem, chart] : by_problem) {
    if (!has_a_line(chart)) continue;
    chart.title = "Out-of-core GEMM by budget: " + problem;
    chart.subtitle = "Host to host, on the " + report.device;
    chart.x = {"device memory allowed", Scale::powers_of_two, format_bytes};
    chart.y = {"", Scale::linear, format_flop_rate};
    add_chart(charts, "out_of_core_" + as_file_name(problem), chart);
  }
}

void add_latency_curve(std::vector<Chart>& charts, const BenchReport& report) {
  LineChart chart{"The time of one load",
                  "Each plateau is a cache, or at last the memory, of the " + report.device,
                  {"bytes that the chain of pointers covers", Scale::powers_of_two, format_bytes},
                  {"", Scale::linear, format_seconds}};
  for (const Json& point : probed(report, "latency")) {
    plot_point(chart, "latency", Stroke::ours,
               {point["bytes"].number(), point["seconds"].number()});
  }
  if (has_a_line(chart)) add_chart(charts, "latency", chart);
}

}  // namespace

std::vector<Chart> course_charts(const BenchReport& report) {
  std::vector<Chart> charts;
  add_gemm_ladder(charts, report);
  add_roofline(charts, report);
  add_budget_charts(charts, report);
  add_latency_curve(charts, report);
  return charts;
}

}  // namespace ladder
