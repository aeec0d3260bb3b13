/// @file
/// How a program on the CPU device is made to estimate a GPU's times.
#pragma once

#include "cpu_device/estimates.hpp"
#include "tools/ladder/grading/machine.hpp"
#include "tools/toolchain/process.hpp"

namespace ladder {

/// For `BuildRequest::optimized_for`.
inline int architecture_for_estimates(const Machine& machine) {
  return static_cast<int>(machine.stands_for.compute_capability);
}

/// Does nothing unless `build` has optimised code.
void ask_for_estimates(const Machine& machine, const toolchain::Build& build,
                       cpu_device::Sampling sampling, Command& command);

}  // namespace ladder
