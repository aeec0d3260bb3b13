/// @file
/// The thread of a kernel that is running, for whatever has to speak of it or stop it.
#pragma once

#include <cuda_runtime_api.h>
#include <optional>
#include <string>
#include "cpu_device/runtime/reporting/places.hpp"

namespace ladder::cpu_device {

class CheckedLaunch;

struct KernelThread {
  CheckedLaunch& launch;
  int index;  ///< In the running block.

  /// "thread (3,1) of block (2,0)"
  std::string name() const;
};

/// Nothing in host code.
std::optional<KernelThread> current_kernel_thread();

/// Nothing in host code, and in a library's kernel.
std::optional<Place> current_kernel_place();

/// Stops the running kernel for good, and leaves the device with this fault.
[[noreturn]] void abandon_launch(cudaError_t fault);

}  // namespace ladder::cpu_device
