/// @file
/// Measures the costs in a GPU's table. Each kernel here presses on one resource and no other.
#pragma once

#include "common/timing/clock.hpp"
#include "cpu_device/gpus/gpu_table.hpp"

namespace ladder::probe {

/// The median time of what `launch` queues, in the GPU's cycles, without that of an empty kernel.
double cycles_of(const timing::Action& launch);

/// What lies inside a multiprocessor: arithmetic, shared memory, barriers, the start of a block.
void measure_multiprocessor(cpu_device::GpuTable& table);

/// What lies behind it: the L2 cache and its atomics, and scattered reads of the memory.
void measure_traffic(cpu_device::GpuTable& table);

/// cuBLAS's rates.
void measure_products(cpu_device::GpuTable& table);

}  // namespace ladder::probe
