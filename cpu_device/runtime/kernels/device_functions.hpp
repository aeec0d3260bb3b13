/// @file
/// The functions that a GPU's driver gives to kernels, such as `printf`, and cuRAND's.
#pragma once

#include <string>
#include "cpu_device/engine/program.hpp"

namespace ladder::cpu_device {

/// Null for any other function.
const engine::Native* native_function(std::string_view symbol);

}  // namespace ladder::cpu_device
