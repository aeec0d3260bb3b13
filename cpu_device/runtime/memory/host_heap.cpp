// Checked code calls these in place of the C and C++ libraries' own: see hooked_symbols.txt.
#include "cpu_device/runtime/memory/host_heap.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

struct HeapBlocks {
  std::mutex mutex;
  std::map<Address, size_t> sizes;
  /// Freed, but kept from the C library for a while, so that nothing else can come to lie there.
  std::array<ByteRange, 32> held_back;
  size_t held_back_count = 0;
};

void* remember_block(void* pointer, size_t bytes) {
  if (pointer == nullptr) return nullptr;
  auto& heap = lasting<HeapBlocks>();
  const std::lock_guard lock(heap.mutex);
  // Blocks that were freed unseen, inside a library, must not hide this one.
  const Address start = to_address(pointer);
  heap.sizes.erase(heap.sizes.lower_bound(start), heap.sizes.lower_bound(start + bytes));
  heap.sizes[start] = bytes;
  return pointer;
}

/// Fresh pages hold zeros by luck. Filling a huge block would take its memory before it is needed.
void* remember_unset_block(void* pointer, size_t bytes) {
  constexpr size_t most_filled_bytes = size_t{64} << 20;
  if (pointer != nullptr && bytes <= most_filled_bytes)
    std::memset(pointer, unwritten_filler, bytes);
  return remember_block(pointer, bytes);
}

/// After `malloc(n)` without `sizeof`, the loop that fills the block must leave the heap intact, so
/// that the copy which follows can name the fault.
size_t with_room_for_overrun(size_t bytes) {
  constexpr size_t most_padded_bytes = size_t{16} << 20;
  return bytes <= most_padded_bytes ? bytes * sizeof(double) : bytes;
}

/// Returns whether the C library may have the pointer.
bool check_host_free(void* pointer, const char* call) {
  const DeviceLock lock;
  Buffer* const buffer = memory_map().find(to_address(pointer));
  if (buffer == nullptr) return !arena.contains(to_address(pointer));
  const bool registered = buffer->space == Space::registered;
  const char* remedy = buffer->is_on_host() ? "cudaFreeHost" : "cudaFree";
  report(Kind::wrong_memory, here(),
         registered ? fmt::format("{} is given memory that is still pinned.\nWhat undoes "
                                  "cudaHostRegister, once the copies have ended?",
                                  call)
                    : fmt::format("{} is given {}, which CUDA allocated.\nEach allocator has its "
                                  "own way to free: this one's is {}.",
                                  call, buffer->label(), remedy));
  if (!buffer->freed && !buffer->variable) memory_map().release(*buffer);
  recheck_host_accesses();
  return registered;
}

bool may_free(void* pointer, const char* call) {
  const Address start = to_address(pointer);
  if ((arena.contains(start) || watching_all_host_accesses) && !check_host_free(pointer, call)) {
    return false;
  }
  if (is_freed_heap_memory(start)) {
    const DeviceLock lock;
    report(Kind::wrong_memory, here(),
           fmt::format("{} is given host memory that is already freed.\nWhich line, or which copy "
                       "of an object, freed it first?",
                       call));
    return false;
  }
  return true;
}

/// Returns the size that the block had, or 0 if it came from a library.
size_t forget_block(void* pointer) {
  auto& heap = lasting<HeapBlocks>();
  const std::lock_guard lock(heap.mutex);
  const auto block = heap.sizes.extract(to_address(pointer));
  return block ? std::min(block.mapped(), malloc_usable_size(pointer)) : 0;
}

/// `new` takes its memory from `malloc`, so this serves for `delete` too.
void free_block(void* pointer, const char* call) {
  constexpr size_t most_held_bytes = size_t{1} << 20;
  if (!may_free(pointer, call)) return;
  const size_t bytes = forget_block(pointer);
  if (bytes == 0 || bytes > most_held_bytes) return std::free(pointer);
  auto& heap = lasting<HeapBlocks>();
  const std::lock_guard lock(heap.mutex);
  ByteRange& oldest = heap.held_back[heap.held_back_count++ % heap.held_back.size()];
  std::free(to_pointer(std::exchange(oldest, bytes_at(pointer, bytes)).start));
}

}  // namespace

std::optional<ByteRange> find_heap_block(Address address) {
  auto& heap = lasting<HeapBlocks>();
  const std::lock_guard lock(heap.mutex);
  const auto next = heap.sizes.upper_bound(address);
  if (next == heap.sizes.begin()) return std::nullopt;
  const auto [start, bytes] = *std::prev(next);
  const ByteRange block{start, start + bytes};
  return block.contains(address) ? std::optional(block) : std::nullopt;
}

bool is_freed_heap_memory(Address address) {
  auto& heap = lasting<HeapBlocks>();
  const std::lock_guard lock(heap.mutex);
  return std::any_of(heap.held_back.begin(), heap.held_back.end(),
                     [&](ByteRange block) { return block.contains(address); });
}

void forget_heap_blocks() {
  auto& heap = lasting<HeapBlocks>();
  const std::lock_guard lock(heap.mutex);
  heap.sizes.clear();
}

extern "C" {

void* ladder_malloc(size_t bytes) {
  return remember_unset_block(std::malloc(with_room_for_overrun(bytes)), bytes);
}
void* ladder_new(size_t bytes) { return remember_block(::operator new(bytes), bytes); }
void* ladder_new_array(size_t bytes) {
  return remember_unset_block(::operator new[](bytes), bytes);
}

void* ladder_calloc(size_t count, size_t bytes) {
  return remember_block(std::calloc(count, bytes), count * bytes);
}

void* ladder_realloc(void* pointer, size_t bytes) {
  if (!may_free(pointer, "realloc")) return nullptr;
  forget_block(pointer);
  return remember_block(std::realloc(pointer, bytes), bytes);
}

void ladder_free(void* pointer) { free_block(pointer, "free"); }
void ladder_delete(void* pointer) { free_block(pointer, "delete"); }
void ladder_delete_array(void* pointer) { free_block(pointer, "delete[]"); }

void ladder_delete_sized(void* pointer, size_t /*bytes*/) { ladder_delete(pointer); }
void ladder_delete_array_sized(void* pointer, size_t /*bytes*/) { ladder_delete_array(pointer); }
}

}  // namespace ladder::cpu_device
