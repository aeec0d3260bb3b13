#include "cpu_device/estimate/loop_skipper.hpp"

#include <map>
#include <set>

#include "cpu_device/engine/translation/opcode.hpp"
#include "cpu_device/estimate/work.hpp"

namespace ladder::cpu_device::estimate {
namespace {

using engine::Instruction;
using engine::s64;
using engine::u32;
using engine::u64;

/// Three values show whether a step is fixed.
constexpr int watched_turns = 3;
constexpr s64 never = INT64_MAX;

/// How many turns stand for the skipped ones: enough for a short one to cross some cache lines, and
/// for the index of a ring of buffers to wrap round, so that it is not taken for a counter.
int standing_turns(const Loop& loop) {
  return std::clamp<int>(512 / (loop.tail - loop.head + 1), 4, 16);
}

std::optional<ptx::Type> type_at(const engine::Kernel& kernel, u32 position) {
  const ptx::Statement* statement = statement_at(kernel, position);
  if (statement == nullptr) return std::nullopt;
  return engine::Opcode(statement->name).take_first(ptx::type_named);
}

/// Follows a predicate back from the instruction at `user` to the comparisons that make it.
void find_tests(const engine::Kernel& kernel, u32 user, u32 row, Loop& loop) {
  for (u32 position = user; position-- > loop.head;) {
    const Instruction& maker = kernel.code[position];
    if (std::find(maker.rows, maker.rows + maker.outputs, row) == maker.rows + maker.outputs)
      continue;
    const std::optional<ptx::Type> type = type_at(kernel, position);
    if (maker.flow == engine::Flow::compare && type && type->is_integer() && type->bits >= 32) {
      loop.tests.push_back(position);
    } else if (type && type->family == ptx::Family::pred) {
      for (int i = 0; i < maker.inputs; ++i) find_tests(kernel, position, maker.input_row(i), loop);
    } else {
      loop.is_counted = false;
    }
    return;
  }
  const bool is_from_last_turn =
      std::binary_search(loop.written.begin(), loop.written.end(), Loop::Register{row, false});
  if (is_from_last_turn) loop.is_counted = false;
}

Loop describe_loop(const engine::Kernel& kernel, u32 head, u32 tail) {
  Loop loop{head, tail};
  std::set<Loop::Register> written;
  for (u32 position = head; position <= tail; ++position) {
    const Instruction& instruction = kernel.code[position];
    for (int i = 0; i < instruction.outputs; ++i)
      written.insert({instruction.rows[i], (instruction.wide_operands >> i & 1) != 0});
  }
  loop.written.assign(written.begin(), written.end());

  for (u32 position = head; position <= tail; ++position) {
    const std::optional<u32> target = target_of(kernel, position);
    if (!target || (position != tail && head <= *target && *target <= tail)) continue;
    if (kernel.code[position].flow == engine::Flow::branch) {
      loop.exits.push_back(position);
      find_tests(kernel, position, kernel.code[position].input_row(0), loop);
    } else if (position != tail) {
      loop.is_counted = false;  // Some other branch decides whether this jump is reached.
    }
  }
  return loop;
}

}  // namespace

std::vector<Loop> loops_of(const engine::Kernel& kernel) {
  std::map<u32, u32> tails;
  for (u32 position = 0; position < kernel.code.size(); ++position) {
    const std::optional<u32> target = target_of(kernel, position);
    if (target && *target < position) tails[*target] = position;
  }
  std::vector<Loop> loops;
  for (const auto& [head, tail] : tails) loops.push_back(describe_loop(kernel, head, tail));
  return loops;
}

float LoopSkipper::advance(engine::Warp& warp, u32 position) {
  while (!visits_.empty() &&
         (position < visits_.back().loop->head || position > visits_.back().loop->tail)) {
    weight_ = visits_.back().outer_weight;
    visits_.pop_back();
  }
  if (const Loop* loop = (*loop_at_)[position]) {
    if (!visits_.empty() && visits_.back().loop == loop) {
      start_turn(warp, visits_.back());
    } else if (loop->is_counted) {
      visits_.push_back({.loop = loop, .outer_weight = weight_, .lanes = warp.active});
    }
  }
  if (warp.code[position].flow != engine::Flow::compare) return weight_;
  for (Visit& visit : visits_) {
    if (visit.turn < watched_turns && !visit.is_settled) note_gap(warp, position, visit);
  }
  return weight_;
}

void LoopSkipper::note_gap(const engine::Warp& warp, u32 position, Visit& visit) {
  const std::vector<u32>& tests = visit.loop->tests;
  if (std::find(tests.begin(), tests.end(), position) == tests.end()) return;
  const Instruction& test = warp.code[position];
  const bool is_wide = (test.wide_operands >> test.outputs & 1) != 0;
  engine::PerLane<s64>& gaps = visit.history[visit.turn].emplace_back();
  for_each_lane(warp.active, [&](int lane) {
    const u64 gap = warp.input(test, 0, lane) - warp.input(test, 1, lane);
    gaps[lane] = is_wide ? static_cast<s64>(gap) : static_cast<engine::s32>(gap);
  });
}

/// The turns that every lane is sure to run after those that were watched, or 0 if nobody can tell.
s64 LoopSkipper::turns_left(const Visit& visit) {
  const auto& [first, second, third] = visit.history;
  if (first.size() != second.size() || second.size() != third.size()) return 0;
  s64 least = never;
  for (size_t test = 0; test < first.size(); ++test) {
    for (int lane = 0; lane < engine::lane_count; ++lane) {
      const s64 gap = third[test][lane];
      const s64 step = gap - second[test][lane];
      if (step != second[test][lane] - first[test][lane]) return 0;
      if (step != 0 && (gap == 0 || (gap < 0) != (step < 0))) least = std::min(least, -gap / step);
    }
  }
  return least == never ? 0 : least;
}

void LoopSkipper::start_turn(engine::Warp& warp, Visit& visit) {
  if (visit.is_settled) return;
  ++visit.turn;
  const int standing = standing_turns(*visit.loop);
  if (visit.turn == watched_turns) {
    visit.skipped_turns = turns_left(visit) - standing - 1;
    visit.is_settled = warp.active != visit.lanes || visit.skipped_turns < standing;
    if (visit.is_settled) return;
    weight_ *= 1 + static_cast<float>(visit.skipped_turns) / static_cast<float>(standing);
  }

  const int turns_until_leap = watched_turns + standing - visit.turn;
  if (visit.turn < watched_turns || (visit.turn > watched_turns && turns_until_leap > 1)) return;
  Values& values = visit.history[visit.turn == watched_turns ? 0 : 2 - turns_until_leap];
  values.clear();
  for (const Loop::Register& it : visit.loop->written) {
    engine::PerLane<s64>& lanes = values.emplace_back();
    for_each_lane(warp.active, [&](int lane) {
      lanes[lane] = static_cast<s64>(warp.get(it.row, it.is_wide, lane));
    });
  }
  if (turns_until_leap > 0) return;
  leap(warp, visit);
  weight_ = visit.outer_weight;
  visit.is_settled = true;
}

void LoopSkipper::leap(engine::Warp& warp, const Visit& visit) {
  const auto& [first, second, third] = visit.history;
  for (size_t i = 0; i < third.size(); ++i) {
    const auto [row, is_wide] = visit.loop->written[i];
    const u64 mask = is_wide ? ~u64{0} : ~u32{0};
    const auto step_of = [&](const Values& before, const Values& after, int lane) {
      return (static_cast<u64>(after[i][lane]) - static_cast<u64>(before[i][lane])) & mask;
    };
    bool is_steady = true;
    for_each_lane(warp.active, [&, &a = first, &b = second, &c = third](int lane) {
      is_steady &=
          step_of(a, c, lane) == (step_of(b, c, lane) * standing_turns(*visit.loop) & mask);
    });
    if (!is_steady) continue;
    for (int lane = 0; lane < engine::lane_count; ++lane) {
      if ((warp.active & lane_bit(lane)) == 0) continue;
      warp.set(row, is_wide, lane,
               third[i][lane] + step_of(second, third, lane) * visit.skipped_turns);
    }
  }
}

}  // namespace ladder::cpu_device::estimate
