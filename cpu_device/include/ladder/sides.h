/// @file
/// What the rewriter adds to find calls between host and device code, which nvcc would refuse.
#pragma once

#include "qualifiers.h"

namespace ladder::cpu_device {

/// Starts the body of a kernel.
void enter_kernel();

/// Starts the body of a function that has only `__device__`.
void enter_device_function(const char* name);

/// Starts the body of a function that lacks `__device__`.
void enter_host_function(const char* name);

void report_standard_function(const char* name);

/// Goes before `std::min` and the like in device code. A constant expression may use them.
LADDER_INLINE constexpr void call_standard_function(const char* name) {
  if (!__builtin_is_constant_evaluated()) report_standard_function(name);
}

}  // namespace ladder::cpu_device
