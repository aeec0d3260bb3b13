/// @file
/// A kernel as a GPU would run it: nvcc's optimised PTX, and what ptxas gives it.
#pragma once

#include "cpu_device/gpus/occupancy.hpp"
#include "cpu_device/runtime/kernels/registry.hpp"

namespace ladder::cpu_device {

struct OptimizedKernel {
  engine::Program& program;
  KernelResources resources;
};

/// Nothing if the program came without. Throws `ptx::Error`.
std::optional<OptimizedKernel> optimized(const KernelEntry& kernel);

/// The innermost line of checked code that leads to an instruction. Empty if there is none.
Place place_in(const engine::Program& program, const engine::Kernel& kernel, size_t position);

}  // namespace ladder::cpu_device
