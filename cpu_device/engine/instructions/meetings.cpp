#include "cpu_device/engine/instructions/meetings.hpp"

namespace ladder::cpu_device::engine {
namespace {

const Instruction* run_meeting(Warp& warp, const Instruction& instruction) {
  const Lanes arriving = warp.active;
  warp.meeting |= arriving;
  warp.suspend(instruction);
  for_each_lane(instruction.as<Meeting>().has_mask ? arriving : 0, [&](int lane) {
    const Lanes mask = warp.rows[instruction.input_row(instruction.inputs - 1)][lane];
    if ((mask & lane_bit(lane)) == 0)
      warp.grid->stop({.kind = Incident::Kind::outside_own_mask,
                       .at = warp.thread_at(lane, instruction),
                       .evidence = {mask}});
  });
  complete_meetings(warp);
  return &instruction;
}

}  // namespace

Lanes meeting_mask(const Warp& warp, int lane) {
  const Instruction& instruction = warp.instruction_of(lane);
  if (!instruction.as<Meeting>().has_mask) return whole_warp_mask;
  return warp.rows[instruction.input_row(instruction.inputs - 1)][lane];
}

bool are_in_same_meeting(const Warp& warp, int lane, int other) {
  if ((warp.meeting & lane_bit(other)) == 0) return false;
  if (warp.positions[lane] != warp.positions[other]) {
    const auto& one = warp.instruction_of(lane).as<Meeting>();
    const auto& two = warp.instruction_of(other).as<Meeting>();
    if (!one.has_mask || one.exchange != two.exchange || one.mode != two.mode) return false;
  }
  return meeting_mask(warp, lane) == meeting_mask(warp, other);
}

void complete_meetings(Warp& warp) {
  for (Lanes unseen = warp.meeting; unseen != 0;) {
    const int first = std::countr_zero(unseen);
    const Lanes mask = meeting_mask(warp, first);
    Lanes present = 0;
    for_each_lane(unseen & mask, [&](int lane) {
      present |= are_in_same_meeting(warp, first, lane) ? lane_bit(lane) : 0;
    });
    unseen &= ~present;
    if (present != (mask & warp.live)) continue;
    const Instruction& instruction = warp.instruction_of(first);
    const auto& meeting = instruction.as<Meeting>();
    if (!meeting.has_mask && present != whole_warp_mask) {
      warp.grid->stop({.kind = Incident::Kind::ended_lane,
                       .at = warp.thread_at(first, instruction),
                       .evidence = {static_cast<u64>(std::countr_one(present))}});
    }
    warp.grid->tell(warp, Synchronization{meeting.event, &instruction, mask});
    if (meeting.exchange != nullptr) meeting.exchange(warp, present);
    warp.meeting &= ~present;
    warp.release(present);
  }
}

Step& emit_meeting(Translator& translator, std::vector<Reg> outputs, std::vector<Reg> inputs,
                   const Meeting& meeting) {
  translator.opcode.take_one({"sync"});
  Step& step = translator.emit(Op::effect, vectorized<run_meeting>(), std::move(outputs),
                               std::move(inputs), Flow::none);
  step.instruction.detail = translator.routine.keep(meeting);
  return step;
}

}  // namespace ladder::cpu_device::engine
