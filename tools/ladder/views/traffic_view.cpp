#include "tools/ladder/views/traffic_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/ladder/views/warp_picture.hpp"

namespace ladder {
namespace {

using cpu_device::LineAccesses;
using cpu_device::LineEstimate;
using cpu_device::LineTraffic;

/// A row that starts in mid-sector costs one sector more than the ideal, and needs no cure.
bool is_far_above_ideal(const LineAccesses& it) {
  return it.cost >= 2 * it.ideal_cost &&
         (it.memory != "global" || it.cost > it.ideal_cost + it.requests);
}

/// The counts of a run in full do not tell a store from an atomic.
LineAccesses accesses_of(const LineTraffic& traffic) {
  return {traffic.shared ? "shared" : "global", traffic.store ? "write" : "load",
          static_cast<double>(traffic.requests), static_cast<double>(traffic.cost),
          static_cast<double>(traffic.ideal_cost)};
}

/// What the neighbouring pieces of a struct or a pair use of a sector is not wasted.
bool is_wasteful(const LineTraffic& traffic) {
  LineAccesses accesses = accesses_of(traffic);
  accesses.ideal_cost *= traffic.pieces;
  return is_far_above_ideal(accesses);
}

/// Whether `traffic` counts, from the source, the same `accesses` of `line`.
bool counts_the_same(const LineTraffic& traffic, const LineEstimate& line,
                     const LineAccesses& accesses) {
  return traffic.file == line.file && traffic.line == line.line &&
         accesses_of(traffic).memory == accesses.memory &&
         traffic.store == (accesses.effect != "load");
}

/// The fewest bytes between two different addresses of the dearest request, or 0 if it has one.
std::int64_t smallest_gap_bytes(const LineTraffic& traffic) {
  std::int64_t smallest = 0;
  for (const std::int64_t low : traffic.worst_offsets) {
    for (const std::int64_t high : traffic.worst_offsets) {
      if (low >= 0 && high > low && (smallest == 0 || high - low < smallest)) smallest = high - low;
    }
  }
  return smallest;
}

std::string what_to_change(const LineTraffic& traffic) {
  if (traffic.shared) {
    return "Lanes queue for different words in the same bank. Let neighbouring threads use "
           "neighbouring elements, or pad the array's rows by one element.";
  }
  const std::int64_t gap_bytes = smallest_gap_bytes(traffic);
  if (gap_bytes <= traffic.access_bytes) {
    return "The warp is spread over many short pieces of memory. Make the block wider in x, so "
           "that a warp covers a longer run of neighbouring elements.";
  }
  return fmt::format(
      "The lanes are {} bytes apart or more, so much of each sector is wasted. Let "
      "threadIdx.x choose neighbouring elements.",
      gap_bytes);
}

/// For accesses whose addresses nobody has seen lane by lane.
std::string likely_cause(const LineAccesses& it) {
  if (it.memory == "constant") return "Constant memory serves one address at a time.";
  if (it.memory == "local") return "Each lane uses another element of its own array.";
  if (it.effect == "atomic") {
    return it.memory == "shared" ? "Contention: lanes take turns at the same address or bank."
                                 : "The warp's atomics are scattered over many sectors.";
  }
  return it.memory == "shared" ? "Bank conflicts: lanes queue for different words in one bank."
                               : "Not coalesced: the warp uses only a part of each sector.";
}

Finding advice_for(const LineTraffic& traffic) {
  return {traffic.shared ? Kind::bank_conflict : Kind::uncoalesced, Severity::advice, traffic.file,
          traffic.line, what_to_change(traffic)};
}

std::string place_text(const LineTraffic& traffic) {
  return printable(place_of(advice_for(traffic)));
}

std::string access_text(const LineTraffic& traffic) {
  const LineAccesses accesses = accesses_of(traffic);
  return accesses.memory + ' ' + accesses.effect;
}

/// The line that wastes the most in one kind of memory, or else the busiest. Null if there is none.
const LineTraffic* dearest(const std::vector<LineTraffic>& lines, bool shared) {
  const auto rank = [](const LineTraffic& traffic) {
    return std::pair(is_wasteful(traffic) ? traffic.cost - traffic.ideal_cost : 0, traffic.cost);
  };
  const LineTraffic* worst = nullptr;
  for (const LineTraffic& traffic : lines) {
    if (traffic.shared == shared && (worst == nullptr || rank(traffic) > rank(*worst)))
      worst = &traffic;
  }
  return worst;
}

double bytes_asked(const std::vector<LineTraffic>& lines, bool shared) {
  std::int64_t bytes = 0;
  for (const LineTraffic& traffic : lines) bytes += traffic.shared == shared ? traffic.bytes : 0;
  return static_cast<double>(bytes);
}

}  // namespace

std::vector<Finding> traffic_advice(const std::vector<LineTraffic>& lines) {
  std::vector<Finding> advice;
  for (const LineTraffic& traffic : lines) {
    if (is_wasteful(traffic)) advice.push_back(advice_for(traffic));
  }
  return advice;
}

std::vector<LineTraffic> without_atomics(std::vector<LineTraffic> lines,
                                         const std::vector<LineEstimate>& estimates) {
  for (const LineEstimate& line : estimates) {
    for (const LineAccesses& accesses : line.accesses) {
      if (accesses.effect != "atomic") continue;
      std::erase_if(lines,
                    [&](const LineTraffic& it) { return counts_the_same(it, line, accesses); });
    }
  }
  return lines;
}

std::vector<LineEstimate> as_estimated_lines(const std::vector<LineTraffic>& lines) {
  std::map<std::pair<std::string, int>, std::vector<LineAccesses>> by_place;
  for (const LineTraffic& traffic : lines)
    by_place[{traffic.file, traffic.line}].push_back(accesses_of(traffic));
  std::vector<LineEstimate> converted;
  for (const auto& [place, accesses] : by_place)
    converted.push_back({.file = place.first, .line = place.second, .accesses = accesses});
  return converted;
}

std::string remark_on(const LineEstimate& line, const LineAccesses& accesses,
                      std::vector<LineTraffic> counted) {
  if (!is_far_above_ideal(accesses)) return "";
  std::erase_if(counted, [&](const LineTraffic& it) {
    return !counts_the_same(it, line, accesses) || !is_far_above_ideal(accesses_of(it));
  });
  const LineTraffic* traffic = dearest(counted, accesses.memory == "shared");
  if (traffic == nullptr) return likely_cause(accesses);
  if (is_wasteful(*traffic)) return what_to_change(*traffic);
  return fmt::format("No waste: {} {} in a row use these sectors between them.", traffic->pieces,
                     traffic->store ? "stores" : "loads");
}

std::string warp_pictures(const std::vector<LineTraffic>& lines) {
  std::string text;
  if (const LineTraffic* global = dearest(lines, false)) {
    text += fmt::format("\nOne warp's {} at {}. Each # is 4 bytes that it asked for.\n{}",
                        access_text(*global), place_text(*global),
                        indent(sector_picture(global->worst_offsets, global->access_bytes), 2));
  }
  const LineTraffic* shared = dearest(lines, true);
  if (shared != nullptr && is_wasteful(*shared)) {
    text +=
        fmt::format("\nOne warp's {} at {}. Each # is a word, and a bank serves one in a pass.\n{}",
                    access_text(*shared), place_text(*shared),
                    indent(bank_picture(shared->worst_offsets, shared->access_bytes), 2));
  }
  return text;
}

double global_bytes_moved(const std::vector<LineTraffic>& lines) {
  std::int64_t sectors = 0;
  for (const LineTraffic& traffic : lines) sectors += traffic.shared ? 0 : traffic.cost;
  return static_cast<double>(sectors * sector_bytes);
}

std::string traffic_totals(const std::vector<LineTraffic>& lines, double flops) {
  const double moved = global_bytes_moved(lines);
  std::string text =
      fmt::format("Global memory: threads asked for {}, and warps moved {} in whole sectors.\n",
                  format_bytes(bytes_asked(lines, false)), format_bytes(moved));
  if (const double shared = bytes_asked(lines, true); shared > 0) {
    text += fmt::format("Shared memory: threads asked for {}.\n", format_bytes(shared));
  }
  if (flops <= 0 || moved <= 0) return text;
  return text +
         fmt::format(
             "Arithmetic intensity: {} operations / {} = {} FLOP a byte, before any cache.\n",
             format_count(flops), format_bytes(moved), format_number(flops / moved));
}

}  // namespace ladder
