#include "common/worker/wire.hpp"

#include <dlfcn.h>

#include <cctype>
#include <map>

namespace ladder::worker {
namespace {

Dl_info place_of(AnyFunction function) {
  Dl_info place{};
  dladdr(reinterpret_cast<void*>(function), &place);
  return place;
}

/// Where the library starts that holds the kit, and so the lesson.
std::intptr_t origin() {
  static const Dl_info own = place_of(reinterpret_cast<AnyFunction>(&place_of));
  return reinterpret_cast<std::intptr_t>(own.dli_fbase);
}

}  // namespace

std::string portable_name(AnyFunction function) {
  static std::map<AnyFunction, std::string> known;  // dladdr searches a whole table of symbols.
  const auto [entry, is_new] = known.try_emplace(function);
  if (is_new) {
    const Dl_info place = place_of(function);
    const bool is_exported = place.dli_saddr == reinterpret_cast<void*>(function);
    entry->second = is_exported
                        ? place.dli_sname
                        : std::to_string(reinterpret_cast<std::intptr_t>(function) - origin());
  }
  return entry->second;
}

AnyFunction function_named(const std::string& name) {
  if (std::isdigit(name[0]) != 0) return reinterpret_cast<AnyFunction>(origin() + std::stoll(name));
  return reinterpret_cast<AnyFunction>(dlsym(RTLD_DEFAULT, name.c_str()));
}

}  // namespace ladder::worker
