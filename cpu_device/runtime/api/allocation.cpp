// Allocating, pinning and freeing memory.
#include <fmt/core.h>
#include <ladder/variables.h>

#include <cstring>
#include <utility>

#include "common/report/units.hpp"
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/operands.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/limits.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/memory/program_image.hpp"

namespace ladder::cpu_device {
namespace {

constinit thread_local const char* next_name = "";
constinit thread_local int next_element_bytes = 0;

/// A helper that allocates for its callers gives all their buffers one name, which says little.
void name_new_buffer(Buffer& buffer, const char* name, int element_bytes) {
  buffer.naming = {.name = name, .element_bytes = element_bytes, .settled = *name != '\0'};
  if (*name == '\0') return;
  Address& last_start = lasting<std::map<std::string, Address>>()[name];
  Buffer* const namesake = arena.owner(std::exchange(last_start, buffer.start));
  if (namesake != nullptr && !namesake->freed && namesake->naming.name == name) {
    namesake->naming.settled = buffer.naming.settled = false;
  }
}

/// Null for 0 bytes, as in CUDA.
Buffer* allocate(void** pointer, Space space, size_t bytes) {
  const char* name = std::exchange(next_name, "");
  const int element_bytes = std::exchange(next_element_bytes, 0);
  if (pointer != nullptr && !is_mapped(to_address(pointer))) pointer = nullptr;
  result_at(pointer) = nullptr;
  if (bytes == 0) return nullptr;

  const size_t free_bytes =
      limits::memory_bytes - memory_map().allocated_bytes(space == Space::pinned);
  Buffer* const buffer = bytes > free_bytes ? nullptr : memory_map().allocate(space, bytes);
  if (buffer == nullptr) {
    throw Failure{
        cudaErrorMemoryAllocation,
        fmt::format("it asks for {}, and the CPU device has {} free of {}.\nUse a smaller "
                    "size, unless this one is a mistake or memory has leaked.",
                    format_bytes(static_cast<double>(bytes)),
                    format_bytes(static_cast<double>(free_bytes)),
                    format_bytes(limits::memory_bytes))};
  }
  buffer->allocated_at = CallStack::capture();
  name_new_buffer(*buffer, name, element_bytes);
  *pointer = to_pointer(buffer->start);
  return buffer;
}

/// The buffer that starts at `pointer`, if it is one that this call may free.
Buffer& buffer_to_free(const void* pointer, bool pinned) {
  const auto reject = [](const std::string& reason) {
    return Failure{cudaErrorInvalidValue, reason, Kind::wrong_memory};
  };
  Buffer* const buffer = arena.owner(to_address(pointer));
  if (buffer == nullptr || buffer->variable) {
    throw reject(
        "CUDA did not allocate this memory.\nEach allocator has its own way to free. Where "
        "did the pointer come from?");
  }
  if (buffer->freed) {
    throw reject(fmt::format("{} was already freed at {}.\nWho owns it?", buffer->label(),
                             buffer->freed_at.place().text()));
  }
  if (buffer->is_on_host() != pinned) {
    throw reject(fmt::format(
        "{} is {} memory.\nEach allocator has its own way to free: this one's is {}.",
        buffer->label(), pinned ? "device" : "pinned host", pinned ? "cudaFree" : "cudaFreeHost"));
  }
  if (buffer->start != to_address(pointer)) {
    throw reject(fmt::format(
        "the pointer is to {}.\nOnly the pointer that the allocation returned can be freed.",
        buffer->element(to_address(pointer))));
  }
  return *buffer;
}

void release_buffer(Buffer& buffer) {
  buffer.freed_at = CallStack::capture();
  memory_map().release(buffer);
}

/// As on a GPU, this waits for the device, so no queued work can still be using the memory.
void free_buffer(const void* pointer, bool pinned) {
  if (pointer == nullptr) return;
  Buffer& buffer = buffer_to_free(pointer, pinned);
  queue().host_waits_for_device();
  release_buffer(buffer);
}

/// An allocation or a free in a stream conflicts with any use that is not ordered with it.
void submit_lifetime(StreamId stream, Buffer& buffer, const char* name) {
  queue().submit(stream,
                 {Job::bookkeeping,
                  name,
                  0,
                  {{&buffer, Access::write, ByteRanges(Rows{buffer.start, buffer.bytes})}}});
}

cudaMemoryType memory_type_of(const Buffer* buffer) {
  if (buffer == nullptr || buffer->freed) return cudaMemoryTypeUnregistered;
  if (buffer->is_on_host()) return cudaMemoryTypeHost;
  return buffer->space == Space::managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

void require_managed(const void* pointer, size_t bytes) {
  if (bytes == 0) return;
  const Operand operand = resolve({to_address(pointer), bytes}, Side::device, "the range");
  require(operand.buffer->space == Space::managed, "it works only on managed memory.");
}

}  // namespace

void name_next_allocation(const char* name) { next_name = name; }
void type_next_allocation(int element_bytes) { next_element_bytes = element_bytes; }

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api_call(__func__, [&] { allocate(pointer, Space::device, bytes); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamId id = queue().stream_of(stream);
    if (Buffer* buffer = allocate(pointer, Space::device, bytes))
      submit_lifetime(id, *buffer, "allocation");
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
  return api_call(__func__, [&] {
    constexpr size_t row_alignment = 512;
    result_at(pitch) = (row_bytes + row_alignment - 1) / row_alignment * row_alignment;
    allocate(pointer, Space::device, rows == 0 ? 0 : Rows{0, *pitch, rows, *pitch}.hull().size());
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    if (allocate(pointer, Space::managed, bytes) == nullptr) return;
    std::memset(*pointer, unwritten_filler, bytes);
    watch_all_host_accesses();
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api_call(__func__, [&] { allocate(pointer, Space::pinned, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return api_call(__func__, [&] { allocate(pointer, Space::pinned, bytes); });
}

cudaError_t cudaFree(void* pointer) {
  return api_call(__func__, [&] { free_buffer(pointer, /*pinned=*/false); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call(__func__, [&] { free_buffer(pointer, /*pinned=*/true); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api_call(__func__, [&] {
    if (pointer == nullptr) return;
    Buffer& buffer = buffer_to_free(pointer, /*pinned=*/false);
    submit_lifetime(queue().stream_of(stream), buffer, "free");
    release_buffer(buffer);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    require(pointer != nullptr && bytes > 0, "it was given no memory to pin.");
    const ByteRange range = bytes_at(pointer, bytes);
    const Buffer* owner = arena.owner(range.start);
    require(owner == nullptr, "CUDA allocated this memory, so it cannot be registered.");
    require(memory_map().find_adopted(range) == nullptr, "some of this memory is pinned already.",
            cudaErrorHostMemoryAlreadyRegistered);
    resolve({range.start, bytes}, Side::host, "the range");
    memory_map().adopt(Space::registered, range).allocated_at = CallStack::capture();
    watch_all_host_accesses();
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call(__func__, [&] {
    Buffer* const buffer = memory_map().find(to_address(pointer));
    require(buffer != nullptr && buffer->space == Space::registered &&
                buffer->start == to_address(pointer),
            "this pointer was not given to cudaHostRegister.", cudaErrorHostMemoryNotRegistered);
    queue().host_waits_for_device();
    memory_map().release(*buffer);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    require(memory_type_of(memory_map().find(to_address(on_host))) == cudaMemoryTypeHost,
            "this memory is not pinned.");
    result_at(on_device) = on_host;
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return api_call(__func__, [&] {
    if (total_bytes != nullptr) *total_bytes = limits::memory_bytes;
    if (free_bytes != nullptr)
      *free_bytes = limits::memory_bytes - memory_map().allocated_bytes(/*on_host=*/false);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call(__func__, [&] {
    const Buffer* buffer = memory_map().find(to_address(pointer));
    const bool inside = buffer != nullptr && buffer->range().contains(to_address(pointer));
    const cudaMemoryType type = memory_type_of(inside ? buffer : nullptr);
    void* const same = const_cast<void*>(pointer);
    result_at(attributes) = {type, 0, type == cudaMemoryTypeUnregistered ? nullptr : same,
                             type == cudaMemoryTypeDevice ? nullptr : same};
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int /*device*/,
                                 cudaStream_t stream) {
  return api_call(__func__, [&] {
    queue().stream_of(stream);
    require_managed(pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return api_call(__func__, [&] { require_managed(pointer, bytes); });
}
}

}  // namespace ladder::cpu_device
