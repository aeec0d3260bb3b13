/// @file
/// Whether a launch fits a GPU, and how many of its blocks fit at once.
#pragma once

#include "cpu_device/engine/grid.hpp"
#include "cpu_device/gpus/occupancy.hpp"
#include "cpu_device/runtime/kernels/registry.hpp"

namespace ladder::cpu_device {

/// Throws a `Failure` if a GPU would not start it.
void check_launch(KernelEntry& kernel, const engine::GridShape& shape);

/// From ptxas, if the program came with optimised code.
KernelResources resources_of(const KernelEntry& kernel);

/// On one multiprocessor.
int resident_blocks(const KernelEntry& kernel, int block_threads, size_t dynamic_shared_bytes);

}  // namespace ladder::cpu_device
