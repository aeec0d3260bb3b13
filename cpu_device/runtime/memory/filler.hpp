/// @file
/// The host also writes where no check sees it. So memory that it can reach is filled with one
/// byte, and counts as unwritten while it still holds that.
#pragma once

#include <algorithm>
#include "cpu_device/inspect.hpp"

namespace ladder::cpu_device {

constexpr unsigned char unwritten_filler = new_memory_filler;

/// What g++ fills an unset local variable with, from version 12 on.
constexpr unsigned char unset_local_filler = 0xfe;

/// Fewer than four bytes could hold the filler by chance.
inline bool holds_filler(const void* pointer, size_t bytes,
                         unsigned char filler = unwritten_filler) {
  const auto* first = static_cast<const unsigned char*>(pointer);
  return bytes >= 4 &&
         std::all_of(first, first + bytes, [=](unsigned char b) { return b == filler; });
}

}  // namespace ladder::cpu_device
