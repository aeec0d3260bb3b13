/// @file
/// The passes in which 32 banks serve a warp, each giving one word in a pass. The rules reproduce
/// Nsight Compute's counts on an H100.
#pragma once

#include "cpu_device/engine/instruction.hpp"

namespace ladder::cpu_device::estimate {

using Addresses = engine::PerLane<engine::u64>;

struct Passes {
  int actual = 0;
  int ideal = 0;  ///< Had the same data been laid out in the best way.
};

/// Each lane asks for the 1, 2, 4, 8 or 16 aligned bytes that hold its address.
Passes shared_passes(const Addresses& addresses, engine::Lanes lanes, int lane_bytes);

/// The same for global memory, in the L1 cache.
Passes cache_passes(const Addresses& addresses, engine::Lanes lanes, int lane_bytes);

/// Lanes that change one word cannot share a pass.
int atomic_passes(const Addresses& addresses, engine::Lanes lanes);

}  // namespace ladder::cpu_device::estimate
