/// @file
/// Finds a rival's library when it is first wanted, so that a lesson builds and grades without it.
#pragma once

#include <dlfcn.h>

#include <string>

namespace ladder::device {

/// The function `name` of a shared library, or null where that is not installed.
template <typename Function>
Function* find_function(const std::string& library, const char* name) {
  void* const loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  return loaded == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(loaded, name));
}

}  // namespace ladder::device
