/// @file
/// A kernel's `printf`.
#pragma once

#include <string>
#include "cpu_device/engine/program.hpp"

namespace ladder::cpu_device {

std::string read_string(const engine::NativeCaller& caller, engine::u64 address);

/// The arguments are the addresses of the format and of the values, which lie as in a struct.
engine::u64 print_from_kernel(const engine::NativeCaller& caller,
                              std::span<const engine::u64> arguments);

}  // namespace ladder::cpu_device
