/// @file
/// The host's memory, as Linux accounts for it.
#pragma once

#include <cstdint>
#include <string>

namespace ladder::device {

/// What this process can still take without being killed: the least that the machine and each
/// control group above the process allow. `root` is where /proc and /sys are found.
std::int64_t available_host_bytes(const std::string& root = "");

}  // namespace ladder::device
