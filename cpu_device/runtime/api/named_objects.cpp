#include "cpu_device/runtime/api/named_objects.hpp"

#include <fmt/core.h>
#include <ladder/objects.h>

#include <array>
#include <cstdint>
#include <utility>

#include "common/report/units.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {
namespace {

/// The target and the source of the call that this host thread is about to make, in any order.
constinit thread_local std::array<ByteRange, 2> named_objects;

void check_named_object(ByteRange object, size_t bytes) {
  const Buffer* buffer = memory_map().find(object.start);
  if (buffer != nullptr && buffer->variable && !buffer->host_may_touch()) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("{} is a device variable, whose address the host cannot take.\n"
                              "Use cudaMemcpyToSymbol, cudaMemcpyFromSymbol or "
                              "cudaGetSymbolAddress.",
                              buffer->label()),
                  Kind::wrong_memory};
  }
  if (bytes <= object.size()) return;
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

void* note_object(const void* pointer, size_t bytes) {
  if (bytes != SIZE_MAX) {
    named_objects = {bytes_at(pointer, bytes), named_objects[0]};
  }
  return to_pointer(to_address(pointer));
}

void check_named_objects(const void* to, const void* from, size_t bytes) {
  for (const ByteRange object : std::exchange(named_objects, {})) {
    const bool is_argument = object.start == to_address(to) || object.start == to_address(from);
    if (is_argument && object.start != 0) check_named_object(object, bytes);
  }
}

}  // namespace ladder::cpu_device
