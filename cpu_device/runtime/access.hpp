/// @file
/// The ways to touch memory, and which of them must not happen at the same time.
#pragma once

#include <cstdint>

namespace ladder::cpu_device {

using Address = std::uintptr_t;

inline Address to_address(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

inline char* to_pointer(Address address) { return reinterpret_cast<char*>(address); }

enum class Access : std::uint8_t {
  read,
  write,
  atomic,
  /// A volatile read, or `atomicCAS`. Correct code mixes these with plain reads and with atomics.
  poll,
};

constexpr int access_count = 4;

constexpr bool conflict(Access one, Access other) {
  if (one == Access::write || other == Access::write) return true;
  return one != other && one != Access::poll && other != Access::poll;
}

constexpr bool modifies(Access access) {
  return access == Access::write || access == Access::atomic;
}

/// "reads"
constexpr const char* does(Access access) {
  constexpr const char* verbs[] = {"reads", "writes", "atomically updates", "reads"};
  return verbs[static_cast<int>(access)];
}

/// "reading"
constexpr const char* doing(Access access) {
  constexpr const char* verbs[] = {"reading", "writing", "atomically updating", "reading"};
  return verbs[static_cast<int>(access)];
}

}  // namespace ladder::cpu_device

/// For use in a function that checked code calls directly.
#define LADDER_CALLER                                                   \
  ::ladder::cpu_device::Caller {                                        \
    ::ladder::cpu_device::to_address(__builtin_return_address(0)),      \
        *static_cast<const std::uintptr_t*>(__builtin_frame_address(0)) \
  }
