/// @file
/// What the CPU device counted of a program's memory traffic, and what to do about it.
#pragma once

#include <string>
#include <vector>

#include "common/report/finding.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder {

/// Advice for each line that costs well above what the same data could.
std::vector<Finding> traffic_advice(const std::vector<cpu_device::LineTraffic>& lines);

/// A row for each source line that touches memory, with the line's text and its advice.
std::string traffic_table(std::vector<cpu_device::LineTraffic> lines);

/// Where one warp's lanes land, for the dearest line in global memory and in shared memory.
std::string warp_pictures(const std::vector<cpu_device::LineTraffic>& lines);

/// The bytes of the whole sectors that warps fetched from, or wrote to, global memory.
double global_bytes_moved(const std::vector<cpu_device::LineTraffic>& lines);

/// Bytes moved, and arithmetic intensity if `flops` is known.
std::string traffic_totals(const std::vector<cpu_device::LineTraffic>& lines, double flops);

}  // namespace ladder
