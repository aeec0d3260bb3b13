/// @file
/// What one warp's load or store costs. The rules reproduce Nsight Compute's counts on an H100.
#pragma once

#include <array>

#include "cpu_device/runtime/access.hpp"
#include "cpu_device/runtime/limits.hpp"

namespace ladder::cpu_device {

struct Request {
  std::array<Address, limits::warp_lanes> addresses;  ///< Only those of `lanes` count.
  unsigned lanes = 0;
  int lane_bytes = 0;  ///< 1, 2, 4, 8 or 16.
};

struct Cost {
  int actual = 0;
  int ideal = 0;  ///< Had the same data been laid out in the best way.
};

/// The 32-byte sectors that a request to global memory touches.
Cost global_sectors(const Request& request);

/// The turns in which shared memory serves a request: each bank gives one word in a turn.
Cost shared_wavefronts(const Request& request);

}  // namespace ladder::cpu_device
