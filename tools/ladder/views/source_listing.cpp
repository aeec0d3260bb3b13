#include "tools/ladder/views/source_listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "common/report/text.hpp"
#include "tools/ladder/views/line_table.hpp"
#include "tools/ladder/views/traffic_view.hpp"

namespace ladder {
namespace {

using cpu_device::LineEstimate;
using cpu_device::LineTraffic;
using LinesByNumber = std::map<int, LineEstimate>;

/// The lines, and a few before each, which show the kernel's name and its loops.
std::set<int> numbers_to_list(const LinesByNumber& lines) {
  constexpr int context_lines = 4;
  std::set<int> numbers;
  for (const auto& [number, line] : lines) {
    for (int near = std::max(number - context_lines, 1); near <= number; ++near)
      numbers.insert(near);
  }
  return numbers;
}

std::string accesses_cell(const LineEstimate& line, const std::vector<LineTraffic>& counted) {
  std::string html;
  for (const cpu_device::LineAccesses& accesses : line.accesses) {
    const AccessWords words = access_words(accesses);
    html += fmt::format("<div>{}: {} × {} (best {}) <i>{}</i></div>", escape_xml(words.kind),
                        words.requests, words.cost, words.best,
                        escape_xml(remark_on(line, accesses, counted)));
  }
  return html;
}

std::string listing_row(int number, const std::string& code, const LineEstimate& line,
                        const std::vector<LineTraffic>& counted) {
  // The root keeps a line with a few percent visible beside one with most of the time.
  const double opacity = 0.7 * std::sqrt(line.time_share);
  return fmt::format(
      "<tr style=\"background: rgba(255, 110, 30, {:.2f})\"><td>{}<td>{}<td>{}"
      "<td><code>{}</code><td>{}\n",
      opacity, share_words(line), lanes_words(line), number, escape_xml(code),
      accesses_cell(line, counted));
}

std::string file_listing(const std::string& file, LinesByNumber lines,
                         const std::vector<LineTraffic>& counted) {
  const std::vector<std::string> source = source_lines(file);
  std::string html = fmt::format(
      "<table class=\"listing\">\n<tr><th>time<th>lanes<th>line<th>{}<th>requests × cost of each\n",
      escape_xml(std::filesystem::path(file).filename()));
  const std::set<int> numbers = numbers_to_list(lines);
  for (const int number : numbers) {
    if (number != *numbers.begin() && !numbers.contains(number - 1))
      html += "<tr><td><td><td>⋮<td><td>\n";
    const bool is_in_file = number <= std::ssize(source);
    html += listing_row(number, is_in_file ? source[number - 1] : "", lines[number], counted);
  }
  return html + "</table>\n";
}

}  // namespace

std::string source_listing_style() {
  return R"(.listing { border-collapse: collapse; width: 100%; margin: 1em 0; font-size: 13px; }
.listing th { border-bottom: 1px solid #bbb; color: #555; font-weight: normal; }
.listing th, .listing td { padding: 1px 8px; text-align: left; vertical-align: top; }
.listing tr > :nth-child(-n + 3) { text-align: right; width: 2.5em; }
.listing tr > :last-child { width: 32%; }
.listing i { display: block; }
.listing code { white-space: pre-wrap; overflow-wrap: anywhere; }
)";
}

std::string source_listing(const std::vector<LineEstimate>& lines,
                           const std::vector<LineTraffic>& counted) {
  std::map<std::string, LinesByNumber> by_file;
  for (const LineEstimate& line : lines) by_file[line.file][line.line] = line;
  std::string html;
  for (const auto& [file, own] : by_file) html += file_listing(file, own, counted);
  return html;
}

}  // namespace ladder
