// Memory for __shared__ variables, and the register of __device__ and __constant__ ones. Blocks run
// one after another, so a shared variable has one buffer that every block uses in turn.
#include <ladder/variables.h>

#include <new>

#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"

namespace ladder::cpu_device {
namespace {

Naming naming_of(const VariableShape& shape) {
  return {shape.name,  shape.element_bytes, shape.row_elements,
          shape.array, /*origin=*/0,        /*settled=*/true};
}

Buffer& new_shared_buffer(size_t bytes) {
  Buffer* const buffer = memory_map().allocate(Space::shared, bytes);
  if (buffer == nullptr) throw std::bad_alloc();
  buffer->variable = true;
  return *buffer;
}

Space space_of(VariableSpace space) {
  if (space == VariableSpace::constant) return Space::constant;
  return space == VariableSpace::managed ? Space::managed : Space::device;
}

}  // namespace

Buffer& dynamic_shared_buffer() {
  static Buffer& buffer = new_shared_buffer(limits::opt_in_shared_bytes);
  return buffer;
}

void* static_shared_memory(void** slot, const VariableShape& shape) {
  if (*slot == nullptr) {
    Buffer& buffer = new_shared_buffer(shape.bytes);
    buffer.naming = naming_of(shape);
    *slot = to_pointer(buffer.start);
  }
  return *slot;
}

void* dynamic_shared_memory(const VariableShape& shape) {
  Buffer& buffer = dynamic_shared_buffer();
  if (buffer.naming.name != shape.name || buffer.naming.element_bytes != shape.element_bytes) {
    buffer.naming = naming_of(shape);
  }
  return to_pointer(buffer.start);
}

bool register_variable(const void* address, const VariableShape& shape, VariableSpace space) {
  if (memory_map().find(to_address(address)) != nullptr) return true;
  Buffer& buffer = memory_map().adopt(space_of(space), bytes_at(address, shape.bytes));
  buffer.variable = true;
  buffer.naming = naming_of(shape);
  watch_all_host_accesses();
  return true;
}

}  // namespace ladder::cpu_device
