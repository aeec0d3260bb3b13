#include "cpu_device/runtime/execution/races.hpp"

#include <fmt/core.h>

#include <utility>

#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

void Races::found(Buffer& buffer, Race race, Stamp later, ByteRange range) {
  settle();
  if (buffer.raced) return;
  Conflict conflict{&buffer, race, later, range, {}};
  if (later.access() == Access::write && race.earlier.access() == Access::write) {
    conflict.old_bytes.assign(to_pointer(range.start), range.size());
    overwrite_ = std::move(conflict);
  } else {
    report_race(conflict, explain(conflict));
  }
}

void Races::judge_overwrite() {
  const Conflict conflict = std::exchange(overwrite_, {});
  if (conflict.old_bytes !=
      std::string_view(to_pointer(conflict.range.start), conflict.range.size())) {
    return report_race(conflict, explain(conflict));
  }
  if (launch_.order.in_this_block(conflict.race.earlier)) return;

  // A flag has one value or a few places. Many results computed twice are an indexing mistake.
  constexpr size_t most_harmless_repeats = 8;
  Repeats& repeats = repeats_[conflict.later.site()];
  if (repeats.first_value.empty()) repeats.first_value = conflict.old_bytes;
  if (repeats.first_value != conflict.old_bytes) repeats.addresses.insert(conflict.range.start);
  if (repeats.addresses.size() > most_harmless_repeats) {
    report_race(
        conflict,
        "They write the same values, here and in many other places, so the blocks repeat "
        "each other's work. Does each thread's index, and its stride, take in the whole grid?");
  }
}

std::string Races::explain(const Conflict& conflict) const {
  const Stamp earlier = conflict.race.earlier;
  const Stamp later = conflict.later;
  if (earlier.access() == Access::atomic || later.access() == Access::atomic) {
    return "An atomic is safe only beside other atomics. What makes the plain access wait its "
           "turn?";
  }
  const Place first = launch_.sites.place(earlier.site());
  const int later_line = launch_.sites.place(later.site()).line;
  const bool same_line = first.line == later_line;
  if (!launch_.order.in_this_block(earlier)) {
    if (same_line) {
      return "Blocks run in any order, and at the same time. Should each thread have an element of "
             "its own, or must the update be one indivisible step?";
    }
    return fmt::format(
        "Blocks run in any order, and __syncthreads() holds only one of them. Can the second "
        "access wait for the next launch?{}",
        launch_.has_global_atomics
            ? " If an atomic hands the result over, does a __threadfence() come before it?"
            : "");
  }
  if (same_line && conflict.buffer->space != Space::shared) {
    return "Threads run at the same time. Should each have an element of its own, or must the "
           "update be one indivisible step?";
  }
  if (earlier.access() == Access::write && later.access() == Access::write) {
    return "Either write may come last. Which thread should this element belong to?";
  }
  const bool same_warp =
      earlier.thread() / limits::warp_lanes == later.thread() / limits::warp_lanes;
  const bool is_volatile = earlier.access() == Access::poll || later.access() == Access::poll;
  if (same_warp && (is_volatile || launch_.scheduler.warps().size() == 1)) {
    return fmt::format(
        "Even the lanes of one warp need not run in step{}. What brings them together between the "
        "two?",
        is_volatile ? ", and volatile does not make them" : "");
  }
  // A barrier that stands between the write and the read is no help if the loop comes round again.
  const int barrier_line = launch_.last_barrier == 0 ? 0 : locate(launch_.last_barrier).line;
  const auto [write_line, read_line] = modifies(earlier.access())
                                           ? std::pair(first.line, later_line)
                                           : std::pair(later_line, first.line);
  if (write_line < barrier_line && barrier_line < read_line) {
    return "The write belongs to the loop's next turn. What must every thread finish before then?";
  }
  return "No barrier lies between the two. What must every thread finish before any goes on?";
}

/// The access that changes memory comes first, whichever happened first here.
void Races::report_race(const Conflict& conflict, const std::string& explanation) {
  Buffer& buffer = *conflict.buffer;
  buffer.raced = true;
  struct Side {
    Stamp stamp;
    Place place;
  };
  Side lead{conflict.later, launch_.sites.place(conflict.later.site())};
  Side other{conflict.race.earlier, launch_.sites.place(conflict.race.earlier.site())};
  if (!modifies(lead.stamp.access()) && !other.place.file.empty()) std::swap(lead, other);

  const bool one_block = launch_.order.in_this_block(conflict.race.earlier);
  const auto who = [&](Stamp stamp) {
    return one_block ? launch_.name_in_block(stamp.thread())
                     : launch_.name_of(stamp.thread(), launch_.order.block_of(stamp));
  };
  const std::string message =
      both_sides(
          lead.place,
          fmt::format("{} {} {}", who(lead.stamp), does(lead.stamp.access()),
                      buffer.element(buffer.start + conflict.race.offset)),
          other.place,
          fmt::format("while {} may be {} it", who(other.stamp), doing(other.stamp.access()))) +
      explanation;
  // Threads that skip a barrier race before they are seen to wait at different ones.
  launch_.afterwards.emplace_back([&launch = launch_, at = lead.place, message] {
    if (!launch.barriers_diverged) report(Kind::race, at, message);
  });
}

}  // namespace ladder::cpu_device
