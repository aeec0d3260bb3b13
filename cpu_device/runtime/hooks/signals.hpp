/// @file
/// Turns a crash into a finding with its line.
#pragma once

namespace ladder::cpu_device {

void catch_crashes();

}  // namespace ladder::cpu_device
