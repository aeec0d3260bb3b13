#include "cpu_device/runtime/checks/value_faults.hpp"

#include <fmt/core.h>
#include <cmath>
#include <set>
#include "common/source/tokens.hpp"
#include "cpu_device/engine/instructions/steps.hpp"
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/checks/shared_faults.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

using engine::Incident;
using engine::MarkKind;
using engine::Sink;

bool is_store(Sink sink) { return sink == Sink::store || sink == Sink::shared_store; }

/// Spares the wording when the same fault comes in every warp.
bool is_new(Kind kind, const Incident& incident) {
  return is_first_at(kind, to_address(incident.other.instruction));
}

/// "tile[y][x]" for the second dimension, unless the line indexes the array in several ways.
std::optional<std::string> indexed_expression(const std::string& line, const engine::Bound& bound) {
  const Tokens tokens(line);
  std::set<std::string> found;
  for (int first = 0; first < tokens.size(); ++first) {
    if (!tokens[first].is(bound.array->name)) continue;
    int end = first + 1;
    size_t subscripts = 0;
    for (; subscripts <= bound.dimension && tokens[end].is("[") && tokens.partner(end) > 0;
         ++subscripts)
      end = tokens.skip(end);
    if (subscripts > bound.dimension)
      found.emplace(tokens[first].text.begin(), tokens[end - 1].text.end());
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

}  // namespace

void ValueFaults::judge(const Incident& incident) {
  switch (incident.mark) {
    case MarkKind::unset_memory:
      if (is_store(incident.sink)) break;  // As when a struct is copied with its padding.
      [[fallthrough]];
    case MarkKind::unset:
    case MarkKind::unset_used:
      return judge_unset(incident);
    case MarkKind::widened_signed:
    case MarkKind::widened_unsigned:
      return judge_wrapped(incident);
    case MarkKind::bad_subscript:
      return judge_subscript(incident);
    case MarkKind::absent_lane:
      return judge_absent_lane(incident);
    case MarkKind::long_shift:
      if (is_new(Kind::overflow, incident)) {
        warn_of_long_shift(launch_.place_of(*incident.other.instruction),
                           static_cast<int>(incident.evidence.first), "",
                           std::to_string(static_cast<int>(incident.evidence.second)));
      }
      break;
    case MarkKind::non_finite:
    case MarkKind::half_overflow:
      if (incident.sink == Sink::store) report_non_finite(incident);
      if (incident.sink == Sink::shared_store && !shared_nan_) shared_nan_ = incident;
      break;
    default:
      break;
  }
}

void ValueFaults::judge_unset(const Incident& incident) const {
  const bool was_used = incident.mark == MarkKind::unset_used;
  const engine::Instruction& use = *(was_used ? incident.other : incident.at).instruction;
  if (!is_first_at(Kind::uninitialized, to_address(&use))) return;
  const engine::Instruction& source =
      was_used ? launch_.kernel.code[incident.evidence.first] : *incident.other.instruction;
  const auto* variable = static_cast<const ptx::Declaration*>(source.detail);
  report(Kind::uninitialized, launch_.place_of(use),
         variable == nullptr ? unset_local_message("A local variable", 0)
                             : unset_local_message(variable->name, variable->location.line));
}

/// Hashes and generators multiply by a constant, and mean to wrap. They do not index by the result.
void ValueFaults::judge_wrapped(const Incident& incident) const {
  const engine::Instruction& origin = *incident.other.instruction;
  if ((origin.has_literal && incident.sink != Sink::address) || !is_new(Kind::overflow, incident))
    return;
  const bool is_signed = incident.mark == MarkKind::widened_signed;
  const auto operand = [&](engine::u64 bits) {
    return is_signed ? static_cast<std::int64_t>(bits) : static_cast<engine::u32>(bits);
  };
  const engine::Evidence& evidence = incident.evidence;
  report_too_wide(
      launch_.place_of(origin),
      fmt::format("{} {} {}", operand(evidence.first), evidence.symbol, operand(evidence.second)),
      32, is_signed ? "signed" : "unsigned");
}

void ValueFaults::judge_subscript(const Incident& incident) const {
  if (incident.sink != Sink::address) return;
  const auto& bound = incident.other.instruction->as<engine::Bound>();
  const ptx::Declaration& array = *bound.array;
  std::string type = array.element_type + ' ';
  for (size_t i = bound.dimension; i < array.extents.size(); ++i)
    type += fmt::format("[{}]", array.extents[i]);
  const std::string whole =
      array.extents.size() == 1
          ? array.name
          : fmt::format("dimension {} of {}", bound.dimension + 1, array.name);
  stop_at_subscript(std::to_string(static_cast<std::int64_t>(incident.evidence.first)),
                    indexed_expression(here().source(), bound).value_or(whole), type);
}

void ValueFaults::judge_absent_lane(const Incident& incident) {
  if (!is_store(incident.sink) || std::exchange(stored_undefined_value_, true)) return;
  const auto lane = static_cast<int>(incident.evidence.first / limits::warp_lanes);
  const auto source = static_cast<int>(incident.evidence.first % limits::warp_lanes);
  const bool is_in_mask = (incident.evidence.second & lane_bit(source)) != 0;
  const Place shuffle = launch_.place_of(*incident.other.instruction);
  report(Kind::barrier, shuffle,
         both_sides(shuffle,
                    fmt::format("lane {} shuffles a value from lane {}, which {}", lane, source,
                                is_in_mask ? "has ended or never ran" : "is not in the mask"),
                    here(),
                    fmt::format("and {} stores a result that may depend on it",
                                launch_.running_thread().name())) +
             "On a GPU that value is undefined; here it is NaN or a huge number. Can every lane "
             "take part, with a value that changes nothing?",
         is_in_mask ? Severity::warning : Severity::advice);
}

void ValueFaults::look_for_nan(const engine::Warp& warp, const engine::Request& request) {
  const size_t bytes = request.bytes / request.value_rows.size();
  if (bytes * 8 != shared_nan_->evidence.first || bytes < sizeof(float)) return;
  for_each_lane(request.lanes, [&](int lane) {
    const engine::u64 bits = warp.get(request.value_rows[0], bytes == sizeof(double), lane);
    const double value = bytes == sizeof(double)
                             ? std::bit_cast<double>(bits)
                             : std::bit_cast<float>(static_cast<engine::u32>(bits));
    if (!shared_nan_ || !std::isnan(value)) return;
    launch_.running.thread = warp.first_thread() + lane;
    if (shared_nan_->evidence.second == engine::infinite)
      shared_nan_->evidence.second = engine::became_nan;
    report_non_finite(*std::exchange(shared_nan_, std::nullopt));
  });
}

/// An infinity may be meant, as the logarithm of 0 is. A NaN seldom is.
void ValueFaults::report_non_finite(const Incident& incident) const {
  const engine::u64 story = incident.evidence.second;
  const bool is_half = incident.mark == MarkKind::half_overflow;
  const bool is_infinity = story == engine::infinite && !is_half;
  // One origin may lead to both, and the NaN must not go unsaid.
  if (!is_first_at(Kind::overflow, to_address(incident.other.instruction) + (is_infinity ? 1 : 0)))
    return;
  const Place origin = launch_.place_of(*incident.other.instruction);
  const std::string stored = is_half       ? "a result that depends on it"
                             : is_infinity ? "it"
                                           : "a NaN that comes of it";
  report(
      Kind::overflow, origin,
      both_sides(origin,
                 story == engine::began_as_nan
                     ? "arithmetic on numbers gives a NaN"
                     : fmt::format("arithmetic on finite numbers gives an infinity, in {} bits",
                                   incident.evidence.first),
                 here(), fmt::format("and {} stores {}", launch_.running_thread().name(), stored)) +
          (story == engine::began_as_nan
               ? "Which operand is outside the operation's domain, as in 0 / 0 or the root of a "
                 "negative number?"
               : "How large can the operands get, or is a divisor 0? Would a wider type hold the "
                 "result, or can they be scaled first?"),
      is_infinity ? Severity::advice : Severity::warning);
}

}  // namespace ladder::cpu_device
