#include "cpu_device/runtime/checks/races.hpp"

#include <fmt/core.h>

#include <utility>

#include <algorithm>
#include <cstring>
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

void Races::note_change(const engine::Warp& warp, const engine::Request& request, unsigned site) {
  Changes& changes = changes_[site];
  for_each_lane(changes.are_guarded && changes.are_repeatable ? request.lanes : 0, [&](int lane) {
    changes.are_guarded &= std::any_of(looks_.begin(), looks_.end(), [&](const auto& look) {
      return look.second[lane] == request.addresses[lane];
    });
    if (request.effect == engine::Effect::update) return;
    const Value value = request.stored_by(warp, lane);
    changes.are_repeatable &=
        request.effect == engine::Effect::write && value == changes.value.value_or(value);
    changes.value = value;
  });
}

/// As a search's "if it has no level yet, give it this one" is, or a look before `atomicMin`.
bool Races::is_harmless(Stamp change) const {
  const auto found = changes_.find(change.site());
  return found != changes_.end() && found->second.are_guarded && found->second.are_repeatable;
}

bool Races::is_look(Stamp stamp) const {
  const engine::Instruction* instruction = launch_.accesses.instruction_at(stamp.site());
  return instruction != nullptr && instruction->is_only_compared;
}

Place Races::place_of(Stamp stamp) const {
  const engine::Instruction* instruction = launch_.accesses.instruction_at(stamp.site());
  return instruction == nullptr ? Place() : launch_.place_of(*instruction);
}

/// CUB and Thrust know what their hardware promises, and their users could change nothing.
bool Races::is_within_library(const Conflict& conflict) const {
  const auto is_theirs = [&](Stamp stamp) {
    const engine::Instruction* instruction = launch_.accesses.instruction_at(stamp.site());
    if (instruction == nullptr) return launch_.entry.place().file.empty();
    const Origin& origin = launch_.entry.origin_of(launch_.kernel, *instruction);
    return origin.is_in_algorithm && origin.place.file.empty();
  };
  return is_theirs(conflict.later) && is_theirs(conflict.race.earlier);
}

void Races::found(const Conflict& conflict, const engine::Warp& warp,
                  const engine::Request& request) {
  const Stamp earlier = conflict.race.earlier;
  if (conflict.buffer->raced) return;
  if (conflict.later.access() == Access::write && earlier.access() == Access::write)
    return judge_overwrite(conflict, warp, request);
  if (judged_.emplace(earlier.site(), conflict.later.site()).second)
    report_race(conflict, explain(conflict));
}

/// Threads may all write the same value, as to a flag.
void Races::judge_overwrite(const Conflict& conflict, const engine::Warp& warp,
                            const engine::Request& request) {
  const Stamp earlier = conflict.race.earlier;
  const int lane = conflict.later.thread() % limits::warp_lanes;
  const Address address = request.addresses[lane];
  Value old{};
  std::memcpy(old.data(), request.pointer(lane), request.bytes);
  for_each_lane(request.lanes & (lane_bit(lane) - 1), [&](int lower) {
    if (request.addresses[lower] == address) old = request.stored_by(warp, lower);
  });
  if (old != request.stored_by(warp, lane)) {
    if (judged_.emplace(earlier.site(), conflict.later.site()).second)
      report_race(conflict, explain(conflict));
    return;
  }
  if (launch_.order.in_this_block(conflict.race.earlier)) return;

  // A flag has one value or a few places. Many results computed twice are an indexing mistake.
  constexpr size_t most_harmless_repeats = 8;
  Repeats& repeats = repeats_[conflict.later.site()];
  if (!repeats.first_value) repeats.first_value = old;
  if (repeats.first_value != old) repeats.addresses.insert(address);
  if (repeats.addresses.size() > most_harmless_repeats &&
      judged_.emplace(earlier.site(), conflict.later.site()).second) {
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
  const Place first = place_of(earlier);
  const int later_line = place_of(later).line;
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
  if (same_warp && (is_volatile || launch_.shape.block_threads() <= limits::warp_lanes)) {
    return fmt::format(
        "Even the lanes of one warp need not run in step{}. What brings them together between the "
        "two?",
        is_volatile ? ", and volatile does not make them" : "");
  }
  // A barrier that stands between the write and the read is no help if the loop comes round again.
  const int barrier_line =
      launch_.last_barrier == nullptr ? 0 : launch_.place_of(*launch_.last_barrier).line;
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
  if (is_within_library(conflict)) return;
  Buffer& buffer = *conflict.buffer;

  struct Side {
    Stamp stamp;
    Place place;
  };
  Side lead{conflict.later, place_of(conflict.later)};
  Side other{conflict.race.earlier, place_of(conflict.race.earlier)};
  if (!modifies(lead.stamp.access()) && !other.place.file.empty()) std::swap(lead, other);

  const bool may_be_harmless = is_look(other.stamp) && is_harmless(lead.stamp);
  buffer.raced = !may_be_harmless;

  const bool one_block = launch_.order.in_this_block(conflict.race.earlier);
  const auto who = [&](Stamp stamp) {
    return one_block ? launch_.name_in_block(stamp.thread())
                     : launch_.name_of(stamp.thread(), launch_.order.block_of(stamp));
  };
  const std::string message = both_sides(
      lead.place,
      fmt::format("{} {} {}", who(lead.stamp), does(lead.stamp.access()),
                  buffer.element(buffer.start + conflict.race.offset)),
      other.place,
      fmt::format("while {} may be {} it", who(other.stamp), doing(other.stamp.access())));
  // Threads that skip a barrier race before they are seen to wait at different ones.
  launch_.afterwards.emplace_back(
      [this, at = lead.place, change = lead.stamp, message, explanation, may_be_harmless] {
        if (launch_.barriers_diverged) return;
        if (!may_be_harmless || !is_harmless(change))
          return report(Kind::race, at, message + explanation);
        report(Kind::race, at,
               message +
                   "The read only decides whether to make a change that does no harm twice. Is it "
                   "fine for it to see either value?",
               Severity::advice);
      });
}

}  // namespace ladder::cpu_device
