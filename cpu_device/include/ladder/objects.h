/// @file
/// Lets a copy know the variable that one of its arguments names. The rewriter writes
///
///     cudaMemcpy(LADDER_SIZED(results), LADDER_SIZED(on_device), bytes, kind);
///
/// The compiler knows the size for an array or for `&variable`, and never through a pointer.
#pragma once

#include <stddef.h>

namespace ladder::cpu_device {

/// Tells the call that follows how many bytes the object has from `pointer` on, and returns
/// `pointer`. All ones stands for an unknown size.
void* note_object(const void* pointer, size_t bytes);

}  // namespace ladder::cpu_device

#define LADDER_SIZED(pointer) \
  ::ladder::cpu_device::note_object(pointer, __builtin_object_size(pointer, 0))
