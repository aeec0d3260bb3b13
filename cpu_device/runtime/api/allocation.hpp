/// @file
/// Allocating and freeing, for the calls that build on them. All throw a `Failure`.
#pragma once

#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

/// Null for 0 bytes, as in CUDA.
Buffer* allocate(void** pointer, Space space, size_t bytes);

/// Returns the pitch.
size_t allocate_rows(void** pointer, size_t row_bytes, size_t rows);

/// As on a GPU, this waits for the device, unless the memory came from `cudaMallocAsync`.
void free_buffer(const void* pointer, bool pinned);

}  // namespace ladder::cpu_device
