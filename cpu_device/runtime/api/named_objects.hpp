/// @file
/// What only the compiler knows of a copy's arguments: see include/ladder_calls.h.
#pragma once

#include <cstddef>

namespace ladder::cpu_device {

/// Throws a `Failure` if the call got either pointer from a host variable of fewer than `bytes`.
void check_named_objects(const void* to, const void* from, size_t bytes);

}  // namespace ladder::cpu_device
