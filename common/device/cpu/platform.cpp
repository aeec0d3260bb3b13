#include "common/device/platform.hpp"

#include "common/device/properties.hpp"

namespace ladder::device {

bool is_gpu() { return false; }

// The CPU device has neither Thrust nor CUB, and its timeline is its own affair.

bool is_library_kernel(const void* /*kernel*/) { return false; }

std::string kernel_name(const void* /*kernel*/) { return "kernel"; }

bool keeps_timeline() { return false; }

int time_operation(const std::string& /*name*/, cpu_device::Engine /*engine*/,
                   cudaStream_t /*stream*/, const std::function<int()>& enqueue) {
  return enqueue();
}

}  // namespace ladder::device
