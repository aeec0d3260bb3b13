/// @file
/// The pointers among a kernel's arguments.
#pragma once

#include <vector>
#include "cpu_device/ptx/debug_info.hpp"
#include "cpu_device/runtime/access.hpp"

namespace ladder::cpu_device {

class CheckedLaunch;

struct PointerArgument {
  int position;  ///< From 1.
  Address pointer;
  const ptx::Declaration* parameter;
};

std::vector<PointerArgument> pointer_arguments(const CheckedLaunch& launch);

/// Names buffers after the parameters that point at them, and reports an argument that is the
/// host's address of a device variable.
void look_at_arguments(const CheckedLaunch& launch);

}  // namespace ladder::cpu_device
