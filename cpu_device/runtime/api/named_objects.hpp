/// @file
/// What only the compiler knows of a copy's arguments: see include/ladder/objects.h.
#pragma once

#include <cstddef>

namespace ladder::cpu_device {

/// Throws a `Failure` if the call got either pointer by naming a device variable, or a host
/// variable of fewer than `bytes`.
void check_named_objects(const void* to, const void* from, size_t bytes);

}  // namespace ladder::cpu_device
