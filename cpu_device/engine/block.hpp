/// @file
/// The state of one block. Each warp runs as far as it can before the next starts.
#pragma once

#include "cpu_device/engine/warp.hpp"

namespace ladder::cpu_device::engine {

/// The detail of an instruction that arrives at a barrier.
struct BarrierUse {
  enum class Vote : std::uint8_t { none, count, all, any };
  Vote vote = Vote::none;
  bool waits = true;
  bool is_aligned = true;  ///< Every thread must use this very instruction.
};

struct Barrier {
  PerLane<Lanes> arrived{};  ///< By warp.
  PerLane<Lanes> waiting{};
  u32 expected_threads = 0;  ///< 0 for all that are live.
  u32 votes = 0;
  ThreadAt first;
  ThreadAt stray;  ///< One that came by another instruction.
};

struct Block {
  s64 number = 0;
  std::array<u32, 3> coordinates{};
  std::vector<Warp> warps;
  std::vector<std::vector<Row>> shared;  ///< By slot.
  std::array<Barrier, 16> barriers;
  u32 barriers_in_use = 0;

  /// Returns false if the block only waits for memory that another block may change.
  bool run();

  /// The warp's active lanes arrive. The inputs are the barrier, its count of threads and a vote.
  void arrive(Warp& warp, const Instruction& instruction);
};

/// Completes each warp operation at which all the lanes of its mask have arrived, or ended.
void complete_meetings(Warp& warp);

/// The mask of the warp operation in which a lane waits, and whether another waits in the same.
Lanes meeting_mask(const Warp& warp, int lane);
bool are_in_same_meeting(const Warp& warp, int lane, int other);

}  // namespace ladder::cpu_device::engine
