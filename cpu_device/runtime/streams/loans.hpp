/// @file
/// Host memory that a library without hooks, such as MPI, is using in the background.
#pragma once

#include <string>

#include "cpu_device/runtime/memory/byte_ranges.hpp"

namespace ladder::cpu_device {

/// Reports a hazard if `who` makes this access to memory that is on loan.
void check_against_loans(const Rows& rows, Access access, const std::string& who);

}  // namespace ladder::cpu_device
