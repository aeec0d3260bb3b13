/// @file
/// `ladder run --break`: stops a warp at the line in `LADDER_BREAK`, as in "gemm.cu:31", shows its
/// variables, and takes commands.
#pragma once

#include <string>
#include "cpu_device/engine/observer.hpp"

namespace ladder::cpu_device {

/// 0 if the file has none.
int breakpoint_line_in(const std::string& file);

/// Null without a breakpoint.
engine::Observer* debugger();

/// For the end of the program.
void report_missed_breakpoint();

}  // namespace ladder::cpu_device
