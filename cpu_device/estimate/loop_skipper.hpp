/// @file
/// Passes over the middle of long loops, so that a block of any size takes the engine little time.
///
/// A warp first runs a few turns of a loop. If every way out of it compares two integers that close
/// in by a fixed step, they tell how many turns are left. Each of the next few turns then stands
/// for many, and every register that grows by a fixed step is set to what it would be near the end.
/// Other values go wrong, but addresses and counts do not.
#pragma once

#include <tuple>
#include <vector>

#include "cpu_device/engine/grid.hpp"

namespace ladder::cpu_device::estimate {

struct Loop {
  struct Register {
    engine::u32 row;
    bool is_wide;
    bool operator==(const Register&) const = default;
    bool operator<(const Register& other) const {
      return std::tie(row, is_wide) < std::tie(other.row, other.is_wide);
    }
  };

  engine::u32 head = 0;
  engine::u32 tail = 0;
  bool is_counted = true;            ///< Only comparisons of integers decide when it ends.
  std::vector<engine::u32> tests{};  ///< Those comparisons.
  std::vector<engine::u32> exits{};  ///< The branches that they decide.
  std::vector<Register> written{};
};

std::vector<Loop> loops_of(const engine::Kernel& kernel);

/// Follows one warp.
class LoopSkipper {
 public:
  /// @param loop_at By position: the loop that starts there, or null.
  explicit LoopSkipper(const std::vector<const Loop*>& loop_at) : loop_at_(&loop_at) {}

  /// Call it before each instruction. Returns how many runs of the instruction this one stands for.
  float advance(engine::Warp& warp, engine::u32 position);

 private:
  using Values = std::vector<engine::PerLane<engine::s64>>;

  struct Visit {
    const Loop* loop;
    float outer_weight;
    int turn = 0;
    bool is_settled = false;  ///< Nothing more will be skipped.
    engine::Lanes lanes = 0;
    engine::s64 skipped_turns = 0;
    std::array<Values, 3> history{};  ///< Of the tests' gaps, and later of the registers.
  };

  void start_turn(engine::Warp& warp, Visit& visit);
  static void note_gap(const engine::Warp& warp, engine::u32 position, Visit& visit);
  static engine::s64 turns_left(const Visit& visit);
  static void leap(engine::Warp& warp, const Visit& visit);

  const std::vector<const Loop*>* loop_at_;
  std::vector<Visit> visits_;  ///< Outermost first.
  float weight_ = 1;
};

}  // namespace ladder::cpu_device::estimate
