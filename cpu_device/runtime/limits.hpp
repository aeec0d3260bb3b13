/// @file
/// The device that is modelled: an H100's limits for a block, on a very small card.
#pragma once

#include <cstddef>

namespace ladder::cpu_device::limits {

constexpr int warp_lanes = 32;
constexpr int block_threads = 1024;
constexpr int block_warps = block_threads / warp_lanes;
constexpr int block_extent[3] = {1024, 1024, 64};
constexpr int grid_extent[3] = {2147483647, 65535, 65535};

constexpr int multiprocessors = 4;
constexpr int multiprocessor_threads = 2048;
constexpr int multiprocessor_blocks = 32;
constexpr int multiprocessor_shared_bytes = 228 * 1024;
constexpr int reserved_shared_bytes = 1024;  ///< For each block.
constexpr int default_shared_bytes = 48 * 1024;
constexpr int opt_in_shared_bytes = 227 * 1024;

/// A request for more fails, as on a GPU. One for more than the host has cannot run.
constexpr size_t gpu_memory_bytes = size_t{80} << 30;

constexpr int architecture = 90;

}  // namespace ladder::cpu_device::limits
