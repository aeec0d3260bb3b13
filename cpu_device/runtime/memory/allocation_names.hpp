/// @file
/// What findings call an allocation, from the line that made it.
#pragma once

#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

/// From `Buffer::allocated_at`.
void name_new_buffer(Buffer& buffer);

}  // namespace ladder::cpu_device
