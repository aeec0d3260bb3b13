#include "cpu_device/runtime/api/named_objects.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <utility>

#include "common/report/units.hpp"
#include "cpu_device/runtime/memory/host_heap.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {
namespace {

/// The target and the source of the call that this host thread is about to make, in any order.
constinit thread_local std::array<ByteRange, 2> named_objects;

void check_named_object(ByteRange object, size_t bytes) {
  // Other checks know more of these.
  if (bytes <= object.size() || memory_map().find(object.start) != nullptr ||
      find_heap_block(object.start))
    return;
  throw Failure{cudaErrorInvalidValue,
                fmt::format("it takes {}, which run past the end of a variable of {}.\n{}",
                            count_of(static_cast<double>(bytes), "byte"),
                            count_of(static_cast<double>(object.size()), "byte"),
                            object.size() == sizeof(void*)
                                ? "If that variable is a pointer, should it be passed without &?"
                                : "Which is wrong, the variable's size or the count of bytes?"),
                Kind::out_of_bounds};
}

}  // namespace

extern "C" void ladder_note_objects(const void* to, size_t to_bytes, const void* from,
                                    size_t from_bytes) {
  const auto object = [](const void* start, size_t bytes) {
    return bytes == SIZE_MAX ? ByteRange() : bytes_at(start, bytes);
  };
  named_objects = {object(to, to_bytes), object(from, from_bytes)};
}

void check_named_objects(const void* to, const void* from, size_t bytes) {
  for (const ByteRange object : std::exchange(named_objects, {})) {
    const bool is_argument = object.start == to_address(to) || object.start == to_address(from);
    if (is_argument && object.start != 0) check_named_object(object, bytes);
  }
}

}  // namespace ladder::cpu_device
