/// @file
/// What is said of a kernel's access that misses its buffer, or finds nothing there.
#pragma once

#include "cpu_device/runtime/checks/kernel_thread.hpp"
#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

/// Abandons the launch if the access is a fault. `buffer` is the nearest one, or null.
void check_place(KernelThread thread, const Buffer* buffer, ByteRange range, size_t alignment,
                 Access access);

/// Some of the bytes that the thread reads have not been written.
void check_unwritten_read(KernelThread thread, Buffer& buffer, ByteRange range, Access access);

}  // namespace ladder::cpu_device
