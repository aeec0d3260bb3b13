/// @file
/// Sets of a warp's lanes, as bit masks.
#pragma once

#include <bit>

namespace ladder::cpu_device {

constexpr unsigned whole_warp_mask = 0xffffffff;

constexpr unsigned lane_bit(int lane) { return 1U << lane; }

/// Calls `visit(lane)` for each lane of the mask, lowest first.
template <typename Visit>
void for_each_lane(unsigned lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace ladder::cpu_device
