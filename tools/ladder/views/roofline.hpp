/// @file
/// Where a profile's launches stand beneath a GPU's peak rates.
#pragma once

#include <string>
#include <vector>

#include "cpu_device/gpus/gpu_table.hpp"
#include "tools/ladder/views/launch_groups.hpp"

namespace ladder {

/// An SVG document, with a dot for each group that does floating-point arithmetic and uses the
/// device's memory. The groups are numbered from 1. Empty if none has a dot.
std::string roofline_chart_of(const std::vector<LaunchGroup>& groups,
                              const cpu_device::GpuTable& gpu);

}  // namespace ladder
