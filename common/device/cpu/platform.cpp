#include "common/device/platform.hpp"

#include "common/device/properties.hpp"

namespace ladder::device {

bool is_gpu() { return false; }

// The CPU device models a timeline of its own.
bool keeps_timeline() { return false; }

int time_operation(const std::string& /*name*/, cpu_device::Engine /*engine*/,
                   cudaStream_t /*stream*/, const std::function<int()>& enqueue) {
  return enqueue();
}

}  // namespace ladder::device
