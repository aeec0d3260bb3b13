#include "cpu_device/runtime/estimates/launch_report.hpp"

#include <algorithm>

namespace ladder::cpu_device {
namespace {

const char* memory_named(ptx::Space space) {
  if (space == ptx::Space::shared) return "shared";
  if (space == ptx::Space::constant) return "constant";
  return space == ptx::Space::local ? "local" : "global";
}

void add_accesses(const estimate::InstructionFigures& figures, LineEstimate& line) {
  const LineAccesses fresh = {memory_named(figures.space), figures.is_atomic  ? "atomic"
                                                           : figures.is_store ? "store"
                                                                              : "load"};
  const auto is_same = [&](const LineAccesses& it) {
    return it.memory == fresh.memory && it.effect == fresh.effect;
  };
  const auto known = std::find_if(line.accesses.begin(), line.accesses.end(), is_same);
  LineAccesses& accesses =
      known != line.accesses.end() ? *known : line.accesses.emplace_back(fresh);
  accesses.requests += figures.warps;
  accesses.cost += figures.cost;
  accesses.ideal_cost += figures.ideal_cost;
}

}  // namespace

void add_figures(const engine::Program& program, const engine::Kernel& kernel,
                 const estimate::Estimate& estimate, LaunchEstimate& report) {
  report.seconds = estimate.seconds;
  report.limit = estimate.limit;
  report.reason = estimate.reason;
  report.next_step = estimate.next_step;
  report.flops = estimate.flops;
  report.memory_bytes = estimate.memory_bytes;

  std::map<std::pair<std::string, int>, LineEstimate> lines;
  for (size_t position = 0; position < kernel.code.size(); ++position) {
    const estimate::InstructionFigures& figures = estimate.instructions[position];
    report.active_lanes += figures.lanes / estimate.warp_instructions;
    const Place place = figures.warps > 0 ? place_in(program, kernel, position) : Place{};
    if (place.file.empty()) continue;
    LineEstimate& line = lines[{place.file, place.line}];
    line.time_share += figures.time_share;
    line.instructions += figures.warps;
    line.active_lanes += figures.lanes;
    if (figures.cost > 0) add_accesses(figures, line);
  }
  for (auto& [place, line] : lines) {
    std::tie(line.file, line.line) = place;
    line.active_lanes /= line.instructions;
    report.lines.push_back(std::move(line));
  }

  if (!estimate.culprit || report.lines.empty()) return;
  // An unrolled loop is many cheap instructions, so the dearest line need not hold the dearest one.
  const LineEstimate& dearest =
      *std::ranges::max_element(report.lines, {}, &LineEstimate::time_share);
  const Place culprit = place_in(program, kernel, *estimate.culprit);
  report.file = estimate.is_about_one_access ? culprit.file : dearest.file;
  report.line = estimate.is_about_one_access ? culprit.line : dearest.line;
}

}  // namespace ladder::cpu_device
