/// @file
/// The blocks that checked code has from `malloc` and `new`, so that a copy cannot overrun or
/// outlive one.
#pragma once

#include <optional>

#include "cpu_device/runtime/memory/byte_ranges.hpp"

namespace ladder::cpu_device {

std::optional<ByteRange> find_heap_block(Address address);

/// Whether the address is in one of the last few blocks that checked code freed.
bool is_freed_heap_memory(Address address);

/// A harness may free checked code's blocks where no hook sees it.
void forget_heap_blocks();

}  // namespace ladder::cpu_device
