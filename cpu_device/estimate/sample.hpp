/// @file
/// Runs some of a launch's blocks, and keeps what they did.
#pragma once

#include "cpu_device/estimate/trace.hpp"

namespace ladder::cpu_device::estimate {

/// Takes up to `wave_blocks` neighbours, and looks at others all over the grid to see how typical
/// they are. Afterwards it undoes their writes.
/// @throws NoEstimate
Sample take_sample(const Launch& launch, const std::vector<Work>& work, const Memory& memory,
                   std::int64_t wave_blocks);

}  // namespace ladder::cpu_device::estimate
