/// @file
/// Quick refusals of cases that this machine cannot finish. Both throw device::Unavailable.
#pragma once

#include "common/device/memory.hpp"

namespace ladder::kit {

/// Refuses a case that needs more memory than is free.
void require_memory(device::Space space, double bytes);

/// Refuses a case that would keep the CPU device busy for minutes. A multiply-add in a kernel's
/// inner loop is one step.
void require_feasible(double steps);

}  // namespace ladder::kit
