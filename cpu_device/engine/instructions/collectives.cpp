// Shuffles, votes, reductions and barriers.
#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/meetings.hpp"

namespace ladder::cpu_device::engine {
namespace {

/// The first input of each lane.
PerLane<u64> offers_of(const Warp& warp, Lanes present) {
  PerLane<u64> offers{};
  for_each_lane(present,
                [&](int lane) { offers[lane] = warp.input(warp.instruction_of(lane), 0, lane); });
  return offers;
}

/// The second output is a predicate, which the instruction may lack.
void give(Warp& warp, int lane, u64 value, bool holds = false) {
  const Instruction& instruction = warp.instruction_of(lane);
  warp.output(instruction, 0, lane, value);
  if (instruction.outputs > 1) warp.output(instruction, 1, lane, truth(holds));
}

enum ShuffleMode { up, down, butterfly, indexed };

/// -1 if it would lie outside the lane's group. `bounds` holds the groups' mask, and a last lane.
int source_of(int mode, int lane, u64 operand, u64 bounds) {
  const auto distance = static_cast<int>(operand % lane_count);
  const auto group = static_cast<int>(bounds >> 8) % lane_count;
  const int edge = (lane & group) | (static_cast<int>(bounds % lane_count) & ~group);
  if (mode == up) return lane - distance >= edge ? lane - distance : -1;
  int source = (lane & group) | (distance & ~group);
  if (mode != indexed) source = mode == down ? lane + distance : lane ^ distance;
  return source <= edge ? source : -1;
}

void exchange_shuffle(Warp& warp, Lanes present) {
  constexpr u64 undefined = 0x7ff80000;  // NaN as a float, and as the upper half of a double.
  const int mode = meeting_of(warp, present).mode;
  const PerLane<u64> offers = offers_of(warp, present);
  PerLane<Mark> marks;
  for_each_lane(warp.has_marks ? present : 0, [&](int lane) {
    marks[lane] = warp.marks[warp.instruction_of(lane).input_row(0)];
  });
  for_each_lane(present, [&](int lane) {
    const Instruction& instruction = warp.instruction_of(lane);
    const int wanted =
        source_of(mode, lane, warp.input(instruction, 1, lane), warp.input(instruction, 2, lane));
    const int source = wanted < 0 ? lane : wanted;
    const bool is_absent = (present & lane_bit(source)) == 0;
    if (is_absent) {
      add_mark(warp, instruction, lane, MarkKind::absent_lane,
               {static_cast<u64>(lane * lane_count + source), meeting_mask(warp, lane)});
    } else if ((marks[source].lanes & lane_bit(source)) != 0) {
      pass_mark(warp, instruction, marks[source], source, lane);
    }
    give(warp, lane, is_absent ? undefined : offers[source], wanted >= 0);
  });
}

enum VoteMode { all, any, uniform, ballot };

void exchange_vote(Warp& warp, Lanes present) {
  const PerLane<u64> offers = offers_of(warp, present);
  Lanes votes = 0;
  for_each_lane(present, [&](int lane) { votes |= offers[lane] & lane_bit(lane); });
  const u32 results[] = {truth(votes == present), truth(votes != 0),
                         truth(votes == present || votes == 0), votes};
  const int mode = meeting_of(warp, present).mode;
  for_each_lane(present, [&](int lane) { give(warp, lane, results[mode]); });
}

void exchange_match(Warp& warp, Lanes present) {
  const PerLane<u64> offers = offers_of(warp, present);
  const bool needs_all = meeting_of(warp, present).mode == all;
  for_each_lane(present, [&](int lane) {
    Lanes peers = 0;
    for_each_lane(present,
                  [&](int other) { peers |= offers[other] == offers[lane] ? lane_bit(other) : 0; });
    give(warp, lane, needs_all && peers != present ? 0 : peers, peers == present);
  });
}

/// The mode is the operation, plus 8 if it is signed.
void exchange_reduction(Warp& warp, Lanes present) {
  const PerLane<u64> offers = offers_of(warp, present);
  const int mode = meeting_of(warp, present).mode;
  const auto value_of = [&](int lane) {
    return mode >= 8 ? sign_extended(offers[lane], 32) : static_cast<s64>(offers[lane]);
  };
  s64 total = value_of(std::countr_zero(present));
  for_each_lane(present & (present - 1), [&](int lane) {
    const s64 value = value_of(lane);
    const s64 results[] = {total + value, std::min(total, value), std::max(total, value),
                           total & value, total | value,          total ^ value};
    total = results[mode % 8];
  });
  for_each_lane(present, [&](int lane) { give(warp, lane, total); });
}

void exchange_election(Warp& warp, Lanes present) {
  const int leader = std::countr_zero(present);
  for_each_lane(present, [&](int lane) { give(warp, lane, leader, lane == leader); });
}

/// Every operand after the first is an input.
void finish_meeting(Translator& t, ptx::Type first_input, const Meeting& meeting) {
  std::vector<Reg> inputs;
  std::vector<Reg> outputs;
  for (size_t i = 1; i < t.operand_count(); ++i)
    inputs.push_back(t.input(i, i == 1 ? first_input : b32));
  for (const ptx::Operand& part : t.parts(0)) outputs.push_back(t.output(part, b32));
  emit_meeting(t, outputs, inputs, meeting);
}

void translate_shuffle(Translator& t) {
  const int mode = t.opcode.take_one({"up", "down", "bfly", "idx"});
  finish_meeting(t, t.opcode.take_type(), {exchange_shuffle, mode, Synchronization::Kind::shuffle});
}

void translate_vote(Translator& t) {
  const int mode = t.opcode.take_one({"all", "any", "uni", "ballot"});
  const ptx::Type type = t.opcode.take_type();
  if (t.opcode.name == "match") return finish_meeting(t, type, {exchange_match, mode});
  finish_meeting(t, predicate, {exchange_vote, mode});
}

void translate_reduction(Translator& t) {
  const int operation = t.opcode.take_one({"add", "min", "max", "and", "or", "xor"});
  const ptx::Type type = t.opcode.take_type();
  if (type.is_float()) throw Untranslatable();
  finish_meeting(
      t, type,
      {exchange_reduction, operation + (type.is_signed() ? 8 : 0), Synchronization::Kind::shuffle});
}

const Instruction* run_active_mask(Warp& warp, const Instruction& instruction) {
  PerLane<u32> masks;
  masks.fill(warp.active);
  warp.write(instruction.rows[0], masks);
  return instruction.next();
}

const Instruction* run_barrier(Warp& warp, const Instruction& instruction) {
  warp.block->arrive(warp, instruction);
  return instruction.next();
}

void translate_barrier(Translator& t) {
  if (t.opcode.take("warp")) {
    emit_meeting(t, {}, {t.input(0, b32)}, {});
    return;
  }
  BarrierUse use;
  use.is_aligned = t.opcode.take("aligned") || t.opcode.name == "bar";
  t.opcode.take("cta");
  const int kind = t.opcode.take_one({"sync", "arrive", "red"});
  use.waits = kind != 1;
  const size_t votes = kind == 2 ? 1 : 0;
  const bool has_count = t.operand_count() > 1 + 2 * votes;
  Step step{Op::effect, {.run = vectorized<run_barrier>()}};
  step.inputs = {t.input(votes, b32), has_count ? t.input(votes + 1, b32) : t.constant(0)};
  if (votes == 1) {
    use.vote = static_cast<BarrierUse::Vote>(1 + t.opcode.take_one({"popc", "and", "or"}));
    step.inputs.push_back(t.input(t.operand_count() - 1, predicate));
    step.outputs = {t.output(0, t.opcode.take_type())};
  }
  step.instruction.detail = t.routine.keep(use);
  t.emit(step);
}

}  // namespace

void add_collectives(Families& families) {
  add_family(families, {"shfl"}, {translate_shuffle});
  add_family(families, {"vote", "match"}, {translate_vote});
  add_family(families, {"redux"}, {translate_reduction});
  add_family(families, {"bar", "barrier"}, {translate_barrier});
  add_family(families, {"elect"},
             {[](Translator& t) { finish_meeting(t, b32, {exchange_election}); }});
  add_family(families, {"activemask"}, {[](Translator& t) {
               t.finish(run_active_mask, t.opcode.take_type(), {}, Flow::none, Op::effect);
             }});
}

}  // namespace ladder::cpu_device::engine
