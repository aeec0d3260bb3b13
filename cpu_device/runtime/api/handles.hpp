/// @file
/// The objects behind events and library handles.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"
#include "cpu_device/runtime/reporting/places.hpp"

namespace ladder::cpu_device {

/// Something that the program has created, and should destroy.
struct Resource {
  std::string what;
  CallStack created_at;
};

/// By handle. Handles are numbers that are never reused, so a stale one is always recognised.
struct Resources {
  std::map<Address, Resource> live;
  Address next_handle = 0xe0e00000;
};

/// `Object` names its `Handle` type, its `noun`, and the `error` for a handle that is not one.
template <typename Object>
class Handles {
 public:
  using Handle = typename Object::Handle;

  static Handle create(const Object& object) {
    auto& resources = lasting<Resources>();
    const Address handle = resources.next_handle++;
    resources.live[handle] = {Object::noun, CallStack::capture()};
    all()[handle] = object;
    return reinterpret_cast<Handle>(to_pointer(handle));
  }

  /// Throws a `Failure` for a handle that is not live.
  static Object& get(Handle handle) {
    const auto found = all().find(to_address(handle));
    if (found != all().end()) return found->second;
    throw Failure{Object::error, std::string("its ") + Object::noun +
                                     " was never created, or has been destroyed."};
  }

  static void destroy(Handle handle) {
    get(handle);
    all().erase(to_address(handle));
    lasting<Resources>().live.erase(to_address(handle));
  }

  static std::map<Address, Object>& all() { return lasting<std::map<Address, Object>>(); }
};

}  // namespace ladder::cpu_device
