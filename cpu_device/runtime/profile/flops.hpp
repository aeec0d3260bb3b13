/// @file
/// Counts floating-point operations from how often each basic block ran.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "cpu_device/runtime/access.hpp"

namespace ladder::cpu_device {

/// Additions, subtractions, multiplications and divisions, and two for each `fma`. Other library
/// functions count for nothing. Returns 0 if objdump cannot be run.
std::int64_t count_flops(const std::unordered_map<Address, std::int64_t>& basic_block_runs);

}  // namespace ladder::cpu_device
