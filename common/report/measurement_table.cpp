#include "common/report/measurement_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/report/text.hpp"
#include "common/report/units.hpp"

namespace ladder {
namespace {

using Cells = std::vector<std::string>;

std::vector<Column> timing_columns(TimedOn timed_on) {
  const std::string suffix = std::array{"", " (CPU)", " (est.)"}.at(static_cast<size_t>(timed_on));
  return {{"case"},
          {"kernel" + suffix, Align::right},
          {"end to end" + suffix, Align::right},
          {"spread", Align::right},
          {"rate" + suffix, Align::right}};
}

Cells timing_cells(const Measurement& measurement, TimedOn timed_on) {
  const auto time = [](double seconds) { return seconds > 0 ? format_seconds(seconds) : ""; };
  const double rate = rate_in(measurement, main_seconds(measurement));
  const bool has_spread = timed_on == TimedOn::gpu && measurement.spread > 0;
  return {printable(measurement.label), time(measurement.kernel_seconds),
          time(measurement.end_to_end_seconds),
          has_spread ? format_percent(measurement.spread) : "",
          rate > 0 ? format_rate(main_work(measurement), rate) : ""};
}

/// Empty if no row has a trade-off, and so is its column, which then vanishes.
std::string tradeoff_heading(const MeasurementTable& content) {
  for (const MeasurementTable::Row& row : content.rows) {
    if (!row.measurement.tradeoff.figure.empty()) return printable(row.measurement.tradeoff.figure);
  }
  return "";
}

std::string tradeoff_cell(const Tradeoff& tradeoff) {
  if (tradeoff.figure.empty()) return "";
  std::string value = format_number(tradeoff.value);
  if (tradeoff.rival_value == 0) return value;
  return fmt::format("{} (rival {})", value, format_number(tradeoff.rival_value));
}

/// A baseline's name for people. A star marks a comparison of end-to-end times.
std::string rival_name(const Baseline& baseline) {
  return printable(plain_name(baseline)) + (baseline.span == Span::end_to_end ? "*" : "");
}

/// In the order of `BaselineKind`.
Cells kind_headings() { return {"vs library", "vs textbook", "vs CPU"}; }

std::string heading_for(const Baseline& baseline, SpeedupColumns speedups) {
  if (speedups == SpeedupColumns::by_rival) return rival_name(baseline);
  return kind_headings().at(static_cast<size_t>(baseline.kind));
}

Cells speedup_headings(const MeasurementTable& content) {
  if (content.timed_on == TimedOn::cpu_device) return {};
  if (content.speedups == SpeedupColumns::by_kind) return kind_headings();
  Cells headings;
  for (const MeasurementTable::Row& row : content.rows) {
    for (const Baseline& baseline : row.measurement.baselines) {
      const std::string heading = heading_for(baseline, content.speedups);
      if (std::count(headings.begin(), headings.end(), heading) == 0) headings.push_back(heading);
    }
  }
  return headings;
}

/// Baselines come strongest first, so the first that belongs under `heading` is the one to show.
std::string speedup_cell(const Measurement& measurement, const std::string& heading,
                         SpeedupColumns speedups) {
  for (const Baseline& baseline : measurement.baselines) {
    const double speedup = speedup_over(measurement, baseline);
    if (speedup <= 0 || heading_for(baseline, speedups) != heading) continue;
    const bool heading_names_it =
        speedups == SpeedupColumns::by_rival || baseline.kind == BaselineKind::textbook;
    return (is_scaled(baseline) ? "~" : "") + format_ratio(speedup) +
           (heading_names_it ? "" : " " + rival_name(baseline));
  }
  return "";
}

std::string footnote_of(const MeasurementTable& content) {
  if (content.timed_on != TimedOn::gpu) return timing_caveat(content.timed_on);
  const auto has_rival = [](const auto& row) { return !row.measurement.baselines.empty(); };
  if (std::none_of(content.rows.begin(), content.rows.end(), has_rival)) return "";
  return "Speedups are in kernel time, or with * from end to end. ~: the rival ran a slice of the "
         "job.\n";
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

Table MeasurementTable::table() const {
  const Cells headings = speedup_headings(*this);
  const Align speedup_align = speedups == SpeedupColumns::by_rival ? Align::right : Align::left;
  std::vector<Column> columns = before;
  append(columns, timing_columns(timed_on));
  for (const std::string& heading : headings) columns.push_back({heading, speedup_align});
  columns.push_back({tradeoff_heading(*this)});
  append(columns, after);

  Table table(columns);
  for (const Row& row : rows) {
    Cells cells = row.before;
    append(cells, timing_cells(row.measurement, timed_on));
    for (const std::string& heading : headings)
      cells.push_back(speedup_cell(row.measurement, heading, speedups));
    cells.push_back(tradeoff_cell(row.measurement.tradeoff));
    append(cells, row.after);
    table.add_row(cells, row.note);
  }
  return table;
}

std::string MeasurementTable::text() const { return table().text() + footnote_of(*this); }

std::string timing_caveat(TimedOn timed_on) {
  if (timed_on == TimedOn::gpu) return "";
  if (timed_on == TimedOn::estimate)
    return "Every time and speedup here is an estimate. None was measured.\n";
  return "These are the CPU device's times, with its checks on. They say nothing of a GPU's "
         "speed.\n";
}

std::string measurement_table(const std::vector<Measurement>& measurements, TimedOn timed_on) {
  if (measurements.empty()) return "";
  MeasurementTable content{.timed_on = timed_on, .before = {{"step", Align::right}}};
  for (const Measurement& measurement : measurements) {
    content.rows.push_back(
        {.before = {measurement.step > 0 ? std::to_string(measurement.step) : ""},
         .measurement = measurement,
         .note = printable(measurement.explanation)});
  }
  return content.text();
}

}  // namespace ladder
