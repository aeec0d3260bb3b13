/// @file
/// What the addresses of a run in full say about the memory accesses of each source line.
#pragma once

#include <string>
#include <vector>

#include "common/report/finding.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder {

/// What to change, for each line that costs far more than it needs to.
std::vector<Finding> traffic_advice(const std::vector<cpu_device::LineTraffic>& lines);

/// `lines`, less the writes that `estimates` show to be atomics. Advice for a store would mislead.
std::vector<cpu_device::LineTraffic> without_atomics(
    std::vector<cpu_device::LineTraffic> lines,
    const std::vector<cpu_device::LineEstimate>& estimates);

/// The counts in the form of an estimate's lines, with no times and no lanes, for a kernel that has
/// no estimate.
std::vector<cpu_device::LineEstimate> as_estimated_lines(
    const std::vector<cpu_device::LineTraffic>& lines);

/// Why `accesses` cost far more than the ideal, or nothing if they do not. Where `counted` has the
/// same line, its addresses tell what to change.
std::string remark_on(const cpu_device::LineEstimate& line,
                      const cpu_device::LineAccesses& accesses,
                      std::vector<cpu_device::LineTraffic> counted);

/// Where one warp's lanes land, for the dearest line in global memory and in shared memory.
std::string warp_pictures(const std::vector<cpu_device::LineTraffic>& lines);

/// The bytes of the whole sectors that warps fetched from, or wrote to, global memory.
double global_bytes_moved(const std::vector<cpu_device::LineTraffic>& lines);

/// Bytes moved, and arithmetic intensity if `flops` is known.
std::string traffic_totals(const std::vector<cpu_device::LineTraffic>& lines, double flops);

}  // namespace ladder
