#include "tools/ladder/views/line_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "common/report/table.hpp"
#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/ladder/views/traffic_view.hpp"

namespace ladder {
namespace {

using cpu_device::LineAccesses;
using cpu_device::LineEstimate;

constexpr size_t most_lines_shown = 16;
constexpr int source_columns = 48;

double cost_of_all(const LineEstimate& line) {
  double cost = 0;
  for (const LineAccesses& accesses : line.accesses) cost += accesses.cost;
  return cost;
}

/// Leaves the dearest lines in the source's order, and returns how many more there were.
size_t keep_dearest(std::vector<LineEstimate>& lines) {
  std::sort(lines.begin(), lines.end(), [](const LineEstimate& a, const LineEstimate& b) {
    return std::pair(a.time_share, cost_of_all(a)) > std::pair(b.time_share, cost_of_all(b));
  });
  const size_t dropped = lines.size() - std::min(lines.size(), most_lines_shown);
  lines.resize(lines.size() - dropped);
  std::sort(lines.begin(), lines.end(), [](const LineEstimate& a, const LineEstimate& b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  });
  return dropped;
}

std::string source_of(const LineEstimate& line) {
  const std::vector<std::string> source = source_lines(line.file);
  if (line.line < 1 || line.line > std::ssize(source)) return "";
  return truncate(trim(source[line.line - 1]), source_columns);
}

void add_rows_of(const LineEstimate& line, const std::vector<cpu_device::LineTraffic>& counted,
                 Table& table) {
  // Only the line's first row has these.
  std::string place =
      fmt::format("{}:{}", printable(std::filesystem::path(line.file).filename()), line.line);
  std::string share = share_words(line);
  std::string lanes = lanes_words(line);
  std::string source = source_of(line);
  if (line.accesses.empty()) table.add_row({place, share, lanes, "", "", "", "", source});
  for (const LineAccesses& accesses : line.accesses) {
    const auto [kind, requests, cost, best] = access_words(accesses);
    const std::string remark = remark_on(line, accesses, counted);
    table.add_row({place, share, lanes, kind, requests, cost, best, source},
                  remark.empty() ? "" : "^ " + remark);
    place = share = lanes = source = "";
  }
}

}  // namespace

std::vector<std::string> source_lines(const std::string& file) {
  std::ifstream stream(file);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(printable(line));
  }
  return lines;
}

AccessWords access_words(const LineAccesses& accesses) {
  const char* unit = accesses.memory == "global"   ? "sectors"
                     : accesses.memory == "shared" ? "passes"
                                                   : "addresses";
  return {accesses.memory + ' ' + accesses.effect, format_count(accesses.requests),
          fmt::format("{:.1f} {}", accesses.cost / accesses.requests, unit),
          fmt::format("{:.1f}", accesses.ideal_cost / accesses.requests)};
}

std::string share_words(const LineEstimate& line) {
  return line.time_share < 0.005 ? "" : fmt::format("{:.0f}%", 100 * line.time_share);
}

std::string lanes_words(const LineEstimate& line) {
  return line.active_lanes > 0 ? fmt::format("{:.0f}", line.active_lanes) : "";
}

std::string line_table(std::vector<LineEstimate> lines,
                       const std::vector<cpu_device::LineTraffic>& counted) {
  std::erase_if(lines, [](const LineEstimate& line) {
    return line.accesses.empty() && share_words(line).empty();
  });
  if (lines.empty()) return "";
  const auto dropped = static_cast<double>(keep_dearest(lines));
  Table table({{"line"},
               {"time", Align::right},
               {"lanes", Align::right},
               {"access"},
               {"requests", Align::right},
               {"cost of each", Align::right},
               {"best", Align::right},
               {"source"}});
  for (const LineEstimate& line : lines) add_rows_of(line, counted, table);
  return table.text(terminal_columns()) +
         (dropped > 0 ? fmt::format("and {}\n", count_of(dropped, "cheaper line")) : "");
}

}  // namespace ladder
