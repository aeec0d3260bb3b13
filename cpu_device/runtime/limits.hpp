/// @file
/// The limits that every GPU has. The others are in its table.
#pragma once

#include <cstddef>

namespace ladder::cpu_device::limits {

constexpr int warp_lanes = 32;
constexpr int block_threads = 1024;
constexpr int block_warps = block_threads / warp_lanes;
constexpr int block_extent[3] = {1024, 1024, 64};
constexpr int grid_extent[3] = {2147483647, 65535, 65535};

constexpr int default_shared_bytes = 48 * 1024;

}  // namespace ladder::cpu_device::limits
