/// @file
/// Gathers an estimate's figures by line of the source.
#pragma once

#include "cpu_device/estimate/estimate.hpp"
#include "cpu_device/estimates.hpp"
#include "cpu_device/runtime/estimates/optimized_code.hpp"

namespace ladder::cpu_device {

/// Fills in all of `report` that comes after `why_not`.
void add_figures(const engine::Program& program, const engine::Kernel& kernel,
                 const estimate::Estimate& estimate, LaunchEstimate& report);

}  // namespace ladder::cpu_device
