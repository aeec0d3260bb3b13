#include <algorithm>
#include <utility>

#include "cpu_device/engine/grid.hpp"

namespace ladder::cpu_device::engine {
namespace {

using Kind = Incident::Kind;

bool is_complete(const Block& block, const Barrier& barrier) {
  u32 threads = 0;
  bool has_all = true;
  for (const Warp& warp : block.warps) {
    const bool has_warp = (warp.live & ~barrier.arrived[warp.index]) == 0;
    has_all &= has_warp;
    if (has_warp && barrier.arrived[warp.index] != 0) threads += lane_count;
  }
  return has_all || (barrier.expected_threads != 0 && threads >= barrier.expected_threads);
}

void tell_of_absentees(const Block& block, const Barrier& barrier) {
  const Grid& grid = *block.warps.front().grid;
  if (barrier.expected_threads != 0) return;
  if (barrier.stray.instruction != nullptr)
    grid.tell({Kind::different_barriers, barrier.first, barrier.stray});
  for (const Warp& warp : block.warps) {
    const Lanes ended = grid.lanes_of(warp.index) & ~barrier.arrived[warp.index];
    if (ended == 0) continue;
    return grid.tell(
        {Kind::barrier_after_exit, barrier.first, {warp.first_thread() + std::countr_zero(ended)}});
  }
}

void hand_out_votes(Block& block, const Barrier& barrier) {
  using Vote = BarrierUse::Vote;
  u32 voters = 0;
  for (const Lanes lanes : barrier.arrived) voters += std::popcount(lanes);
  for (Warp& warp : block.warps) {
    for_each_lane(barrier.waiting[warp.index], [&](int lane) {
      const Instruction& instruction = warp.instruction_of(lane);
      const Vote vote = instruction.as<BarrierUse>().vote;
      const bool holds = vote == Vote::all ? barrier.votes == voters : barrier.votes > 0;
      if (vote != Vote::none)
        warp.output(instruction, 0, lane, vote == Vote::count ? barrier.votes : holds ? ~0U : 0);
    });
  }
}

void pass_barrier(Block& block, int number) {
  Barrier& barrier = block.barriers[number];
  tell_of_absentees(block, barrier);
  if (barrier.first.instruction->outputs > 0) hand_out_votes(block, barrier);
  for (Warp& warp : block.warps) warp.release(barrier.waiting[warp.index]);
  const Warp& warp = block.warps[barrier.first.thread / lane_count];
  warp.grid->tell(warp,
                  Synchronization{Synchronization::Kind::barrier, barrier.first.instruction, 0});
  barrier = {};
  block.barriers_in_use &= ~(1U << number);
}

[[noreturn]] void stop_at_deadlock(const Block& block) {
  for (const Warp& warp : block.warps) {
    if (warp.meeting == 0) continue;
    const int lane = std::countr_zero(warp.meeting);
    const Lanes mask = meeting_mask(warp, lane);
    int missing = lane;
    for_each_lane(mask & warp.live, [&](int other) {
      if (missing == lane && !are_in_same_meeting(warp, lane, other)) missing = other;
    });
    warp.grid->stop({Kind::missing_lane,
                     warp.thread_at(lane, warp.instruction_of(lane)),
                     warp.thread_at(missing, warp.instruction_of(missing)),
                     {mask}});
  }
  block.warps.front().grid->stop({Kind::deadlock,
                                  block.barriers[std::countr_zero(block.barriers_in_use)].first,
                                  block.barriers[std::bit_width(block.barriers_in_use) - 1].first});
}

}  // namespace

void Block::arrive(Warp& warp, const Instruction& instruction) {
  const auto& use = instruction.as<BarrierUse>();
  const int lane = warp.first_active();
  const auto which = static_cast<int>(warp.input(instruction, 0, lane) % barriers.size());
  Barrier& barrier = barriers[which];
  barriers_in_use |= 1U << which;
  barrier.expected_threads = warp.input(instruction, 1, lane);
  if (barrier.first.instruction == nullptr) barrier.first = warp.thread_at(lane, instruction);
  if (use.is_aligned && barrier.first.instruction != &instruction &&
      barrier.stray.instruction == nullptr) {
    barrier.stray = warp.thread_at(lane, instruction);
  }
  if (use.vote != BarrierUse::Vote::none)
    barrier.votes += std::popcount(warp.lanes_where(instruction.input_row(2)));
  barrier.arrived[warp.index] |= warp.active;
  if (use.waits) {
    barrier.waiting[warp.index] |= warp.active;
    warp.suspend(instruction);
  }
  // Warps that come later belong to this barrier's next use.
  if (barrier.expected_threads != 0 && is_complete(*this, barrier)) pass_barrier(*this, which);
}

bool Block::run() {
  while (true) {
    for (Warp& warp : warps) {
      if (warp.ready != 0) warp.run();
    }
    const auto any_has = [&](Lanes Warp::*lanes) {
      return std::any_of(warps.begin(), warps.end(), [&](const Warp& w) { return w.*lanes != 0; });
    };
    if (!any_has(&Warp::live)) return true;
    for_each_lane(barriers_in_use, [&](int which) {
      if (is_complete(*this, barriers[which])) pass_barrier(*this, which);
    });
    if (any_has(&Warp::ready)) continue;
    if (!any_has(&Warp::sleeping)) stop_at_deadlock(*this);
    for (Warp& warp : warps) warp.ready = std::exchange(warp.sleeping, 0);
    if (warps.front().grid->shape.is_cooperative) return false;
  }
}

}  // namespace ladder::cpu_device::engine
