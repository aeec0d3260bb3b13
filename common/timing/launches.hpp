/// @file
/// Why a launch runs as it does, worked out from its shape and the device's figures.
#pragma once

#include <cstdint>
#include <string>

#include "common/device/activity.hpp"
#include "common/device/properties.hpp"

namespace ladder::timing {

/// How a grid fills a device.
struct Fill {
  std::int64_t busy_multiprocessors = 0;
  double waves = 0;      ///< The grid, over the blocks that the device holds at once.
  double occupancy = 0;  ///< The share of a busy multiprocessor's warp slots that is taken.
  std::string limit;     ///< What runs out first: "threads", "registers", "shared memory"...
};

Fill fill_of(const device::Properties& gpu, const device::Launch& launch);

/// The launch with the most threads, or null if there was none.
const device::Launch* main_launch(const device::Activity& activity);

/// Blocks, waves and occupancy, and what follows from them.
std::string explain_launch(const device::Properties& gpu, const device::Launch& launch);

}  // namespace ladder::timing
