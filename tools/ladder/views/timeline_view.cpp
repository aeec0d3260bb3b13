#include "tools/ladder/views/timeline_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include "common/report/table.hpp"
#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/ladder/bench/svg.hpp"
#include "tools/ladder/views/launch_words.hpp"

namespace ladder {
namespace {

using cpu_device::Engine;
using cpu_device::Operation;
using Operations = std::vector<Operation>;

constexpr int lane_columns = 72;
constexpr std::array all_engines = {Engine::upload, Engine::compute, Engine::download};
constexpr std::array lane_names = {"upload", "kernel", "download"};

const char* lane_name(Engine engine) { return lane_names.at(static_cast<size_t>(engine)); }

Operations in_order_of_starting(Operations operations) {
  std::stable_sort(
      operations.begin(), operations.end(),
      [](const Operation& a, const Operation& b) { return a.start_seconds < b.start_seconds; });
  return operations;
}

/// The time during which at least one of `operations`, which are in order of starting, ran.
double busy_seconds(const Operations& operations) {
  double busy = 0;
  double frontier = operations.empty() ? 0 : operations.front().start_seconds;
  for (const Operation& operation : operations) {
    busy += std::max(0.0, operation.end_seconds - std::max(operation.start_seconds, frontier));
    frontier = std::max(frontier, operation.end_seconds);
  }
  return busy;
}

Operations on_engines(Operations operations, const std::set<Engine>& engines) {
  std::erase_if(operations,
                [&](const Operation& operation) { return !engines.contains(operation.engine); });
  return operations;
}

/// The same operations from time 0, with each long wait for the host cut short. Otherwise a
/// program's setting up would squeeze all its work into one column.
Operations without_long_waits(Operations operations) {
  const double longest_wait = busy_seconds(operations) / 20;
  double cut = operations.front().start_seconds;
  double frontier = 0;
  for (Operation& operation : operations) {
    cut += std::max(0.0, operation.start_seconds - cut - frontier - longest_wait);
    operation.start_seconds -= cut;
    operation.end_seconds -= cut;
    frontier = std::max(frontier, operation.end_seconds);
  }
  return operations;
}

double last_end_seconds(const Operations& operations) {
  double end_seconds = 0;
  for (const Operation& operation : operations)
    end_seconds = std::max(end_seconds, operation.end_seconds);
  return end_seconds;
}

std::string lane_picture(const Operations& operations, Engine engine) {
  const double end_seconds = last_end_seconds(operations);
  const auto column_at = [&](double seconds) {
    return end_seconds > 0 ? static_cast<int>(std::lround(seconds / end_seconds * lane_columns))
                           : 0;
  };
  std::string lane(lane_columns, '.');
  for (const Operation& operation : on_engines(operations, {engine})) {
    const int first = std::clamp(column_at(operation.start_seconds), 0, lane_columns - 1);
    const int end = std::clamp(column_at(operation.end_seconds), first + 1, lane_columns);
    const char mark = operation.stream < 10 ? static_cast<char>('0' + operation.stream) : '+';
    std::fill(lane.begin() + first, lane.begin() + end, mark);
  }
  return lane;
}

/// The middle operation of the engine that has the fewest, such as one of a product's downloads.
Operation rarest_of(const Operations& operations) {
  Operations fewest = operations;
  for (const Engine engine : all_engines) {
    const Operations own = on_engines(operations, {engine});
    if (!own.empty() && own.size() <= fewest.size()) fewest = own;
  }
  return fewest[(fewest.size() - 1) / 2];
}

/// A few kernels' worth of a long run, in which the least busy lane too has something to show, or
/// nothing of a short run. Drawn whole, a long one makes every lane solid, overlap or no overlap.
std::optional<Operations> excerpt_of(const Operations& operations) {
  constexpr std::ptrdiff_t beats_shown = 8;
  Operations beats = on_engines(operations, {Engine::compute});
  if (beats.empty()) beats = operations;
  if (std::ssize(beats) <= 2 * beats_shown) return std::nullopt;

  const Operation rarest = rarest_of(operations);
  const auto is_earlier = [&](const Operation& beat) {
    return beat.start_seconds < rarest.start_seconds;
  };
  const std::ptrdiff_t first =
      std::clamp<std::ptrdiff_t>(std::count_if(beats.begin(), beats.end(), is_earlier) - 3, 0,
                                 std::ssize(beats) - beats_shown);
  const double from_seconds = std::min(beats[first].start_seconds, rarest.start_seconds);
  const double to_seconds =
      std::max(beats[first + beats_shown - 1].end_seconds, rarest.end_seconds);
  Operations excerpt;
  for (Operation operation : operations) {
    operation.start_seconds = std::max(operation.start_seconds, from_seconds);
    operation.end_seconds = std::min(operation.end_seconds, to_seconds);
    if (operation.start_seconds < operation.end_seconds) excerpt.push_back(operation);
  }
  if (excerpt.empty()) return std::nullopt;
  return excerpt;
}

struct Drawing {
  Operations operations;  ///< From time 0.
  std::string extent;
};

Drawing drawing_of(const Timeline& timeline) {
  const Operations operations = in_order_of_starting(timeline.operations);
  const std::optional<Operations> excerpt = excerpt_of(operations);
  return {without_long_waits(excerpt.value_or(operations)),
          excerpt ? "a piece of the run" : "the whole run"};
}

std::string caption_of(const Timeline& timeline) {
  if (timeline.measured) return "Timeline, measured on the GPU";
  return "Timeline, estimated for " + timeline.gpu;
}

std::string duration_text(const Timeline& timeline, double seconds) {
  return timeline.measured ? format_seconds(seconds) : "about " + format_roughly(seconds);
}

std::string busy_text(const Timeline& timeline, Engine engine) {
  const Operations operations = on_engines(in_order_of_starting(timeline.operations), {engine});
  if (operations.empty()) return "";
  if (engine == Engine::compute && timeline.lacks_kernel_times) return "unknown";
  return duration_text(timeline, busy_seconds(operations));
}

/// One lane of the chart, in which each box has its stream's colour, and its name if that fits.
void draw_lane(Svg& svg, const Operations& operations, Engine engine, Point corner, Point size) {
  constexpr double letter_width = 7;
  const double end_seconds = last_end_seconds(operations);
  const double pixels_per_second = end_seconds > 0 ? size.x / end_seconds : 0;
  svg.box(corner, size, Svg::faint);
  for (const Operation& operation : on_engines(operations, {engine})) {
    const double left = corner.x + operation.start_seconds * pixels_per_second;
    const double width = (operation.end_seconds - operation.start_seconds) * pixels_per_second;
    svg.box({left, corner.y}, {std::max(width - 1, 1.0), size.y}, Svg::color(operation.stream));
    if (width > letter_width * (display_width(operation.name) + 1))
      svg.text({left + width / 2, corner.y + size.y / 2 + 4}, operation.name, Anchor::middle,
               "#ffffff");
  }
}

std::string overlap_text(const Timeline& timeline) {
  if (timeline.lacks_kernel_times) return "Kernels that have no estimate take no time in it.\n";
  const Operations operations = in_order_of_starting(timeline.operations);
  const double copying = busy_seconds(on_engines(operations, {Engine::upload, Engine::download}));
  const double computing = busy_seconds(on_engines(operations, {Engine::compute}));
  if (copying <= 0 || computing <= 0) return "";
  const double both = copying + computing - busy_seconds(operations);
  if (both >= 1e-3 * std::min(copying, computing)) {
    return fmt::format(
        "Copies and kernels ran together for {}, which is {} of the kernels' time.\n",
        duration_text(timeline, both), format_percent(both / computing));
  }
  if (timeline.possible_overlap == 0) return "No copy ran beside a kernel.\n";
  return fmt::format(
      "The streams let {} of the copies run beside a kernel, but at this size none did.\n"
      "Is their host memory pinned? Even an asynchronous copy of pageable memory holds up the "
      "host.\n",
      format_percent(timeline.possible_overlap));
}

Json naming_event(const char* what, int process, int track, const std::string& name) {
  return Json::object({{"name", what},
                       {"ph", "M"},
                       {"pid", process},
                       {"tid", track},
                       {"args", Json::object({{"name", name}})}});
}

/// Perfetto cuts a start and a duration to whole nanoseconds, each by itself, and drops a slice
/// that then begins before the last one's end. So each slice ends a little early.
Json slice_event(const Operation& operation, double origin_seconds, int process, int track) {
  constexpr double gap_seconds = 3e-9;
  const auto microseconds = [](double seconds) { return std::round(seconds * 1e9) / 1e3; };
  const double seconds = operation.end_seconds - operation.start_seconds;
  return Json::object({{"name", operation.name},
                       {"cat", lane_name(operation.engine)},
                       {"ph", "X"},
                       {"pid", process},
                       {"tid", track},
                       {"ts", microseconds(operation.start_seconds - origin_seconds)},
                       {"dur", microseconds(std::max(seconds - gap_seconds, 0.0))}});
}

void add_trace_events(std::vector<Json>& events, const Timeline& timeline, int process) {
  const Operations operations = in_order_of_starting(timeline.operations);
  const char* source = timeline.measured ? "measured" : "estimated";
  std::set<int> named_streams;
  for (const Operation& operation : operations) {
    // Perfetto takes a track's number for a thread's, so it must be unique in the whole trace.
    const int track = process * 100'000 + operation.stream;
    if (named_streams.empty()) {
      events.push_back(naming_event("process_name", process, track,
                                    fmt::format("{} ({})", timeline.title, source)));
    }
    if (named_streams.insert(operation.stream).second) {
      events.push_back(
          naming_event("thread_name", process, track, fmt::format("stream {}", operation.stream)));
    }
    // On a GPU, time 0 is the start of what was queued first, and Perfetto drops what is earlier.
    events.push_back(slice_event(operation, operations.front().start_seconds, process, track));
  }
}

}  // namespace

std::string timeline_text(const Timeline& timeline) {
  if (timeline.operations.empty()) return "";
  const auto [drawn, extent] = drawing_of(timeline);
  Table table(
      {{""}, {extent + "; digits are streams; long waits are cut"}, {"busy in all", Align::right}});
  for (const Engine engine : all_engines)
    table.add_row({lane_name(engine), lane_picture(drawn, engine), busy_text(timeline, engine)});
  return fmt::format("\n{}\n{}{}", printable(caption_of(timeline)), table.text(),
                     overlap_text(timeline));
}

std::string timeline_chart(const Timeline& timeline) {
  constexpr double left = 90;
  constexpr Point lane_size = {610, 28};
  constexpr double row_height = 36;
  constexpr double remark_height = 16;
  const auto [drawn, extent] = drawing_of(timeline);
  const std::vector<std::string> remarks = split_lines(overlap_text(timeline));
  Svg svg(Svg::top + row_height * all_engines.size() + remark_height * (remarks.size() + 1),
          caption_of(timeline),
          "This is " + extent + ". Each stream has a colour, and long waits are cut.");
  svg.text({Svg::width - 20, Svg::top - 8}, "busy in all", Anchor::end, Svg::muted);
  double y = Svg::top;
  for (const Engine engine : all_engines) {
    const double baseline = y + lane_size.y / 2 + 4;
    svg.text({20, baseline}, lane_name(engine));
    draw_lane(svg, drawn, engine, {left, y}, lane_size);
    svg.text({Svg::width - 20, baseline}, busy_text(timeline, engine), Anchor::end);
    y += row_height;
  }
  for (const std::string& remark : remarks) svg.text({20, y += remark_height}, remark);
  return svg.document();
}

Json perfetto_trace(const std::vector<Timeline>& timelines) {
  std::vector<Json> events;
  int process = 0;
  for (const Timeline& timeline : timelines) add_trace_events(events, timeline, ++process);
  return Json::object({{"traceEvents", Json::array(events)}});
}

}  // namespace ladder
