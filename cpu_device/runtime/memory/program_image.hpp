/// @file
/// What lies at an address that belongs to no buffer.
#pragma once

#include "cpu_device/runtime/memory/byte_ranges.hpp"

namespace ladder::cpu_device {

/// In the executable's code, or in one of its string literals or constant tables.
bool is_program_constant(Address address);

/// In a global or static variable.
bool is_program_data(Address address);

/// What was added to the addresses in the executable's file when it was loaded.
Address program_load_address();

/// Whether the range runs out of a frame on this thread's stack, as no local array can.
bool leaves_stack_frame(ByteRange range);

bool is_on_this_stack(Address address);

bool is_mapped(Address address);

}  // namespace ladder::cpu_device
