#include "tools/ladder/views/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/report/units.hpp"
#include "tools/ladder/bench/plots.hpp"

namespace ladder {
namespace {

struct Roof {
  const char* name;
  double flops_per_second;
};

std::vector<Roof> roofs_of(const cpu_device::GpuTable& gpu) {
  const auto peak = [&](const cpu_device::UnitCost& unit, double multiply_adds) {
    return 2 * multiply_adds / unit.busy * gpu.clock_hertz * gpu.multiprocessors;
  };
  return {{"FP16 tensor", peak(gpu.half_matrix, 16 * 8 * 16)},
          {"FP32", peak(gpu.fp32, 32)},
          {"FP64", peak(gpu.fp64, 32)}};
}

/// Each roof climbs with the memory's bandwidth, and is then flat. They reach past every dot.
void put_roofs_over(LineChart& chart, const cpu_device::GpuTable& gpu) {
  const double bandwidth = gpu.peak_bytes_per_second;
  const std::vector<Roof> roofs = roofs_of(gpu);
  std::vector<double> intensities = {0.1};
  for (const Series& series : chart.series) intensities.push_back(series.points.front().x);
  for (const Roof& roof : roofs) intensities.push_back(roof.flops_per_second / bandwidth);
  const auto [lowest, highest] = std::minmax_element(intensities.begin(), intensities.end());
  const double least = std::pow(10, std::floor(std::log10(*lowest)));
  const double most = std::pow(10, std::ceil(std::log10(*highest)));
  for (const auto& [name, peak] : roofs) {
    chart.series.push_back({fmt::format("{} roof, {}", name, format_flop_rate(peak)),
                            Stroke::ceiling,
                            {{least, least * bandwidth}, {peak / bandwidth, peak}, {most, peak}}});
  }
}

}  // namespace

std::string roofline_chart_of(const std::vector<LaunchGroup>& groups,
                              const cpu_device::GpuTable& gpu) {
  LineChart chart{"Roofline, estimated for " + with_article(gpu),
                  "Under the slope, memory sets the limit. Under a flat roof, arithmetic does.",
                  {"operations for each byte to or from the device's memory", Scale::powers_of_ten,
                   format_number},
                  {"", Scale::powers_of_ten, format_flop_rate}};
  for (size_t i = 0; i < groups.size(); ++i) {
    const cpu_device::LaunchEstimate& launch = groups[i].slowest;
    if (launch.flops <= 0 || launch.memory_bytes <= 0 || launch.seconds <= 0) continue;
    chart.series.push_back({fmt::format("{}. {}", i + 1, launch.kernel),
                            Stroke::ours,
                            {{launch.flops / launch.memory_bytes, launch.flops / launch.seconds}}});
  }
  if (chart.series.empty()) return "";
  put_roofs_over(chart, gpu);
  return draw(chart);
}

}  // namespace ladder
