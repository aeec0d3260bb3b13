// With -fsanitize=thread the compiler calls a hook before each load and store. These take the place
// of ThreadSanitizer's. With -fsanitize-coverage it calls one more in each basic block.
#include <cstdio>
#include <cstring>
#include <istream>
#include <ostream>

#include "cpu_device/runtime/execution/kernel_access.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/process.hpp"

namespace ladder::cpu_device {
namespace {

template <size_t Bytes, Access How>
[[gnu::noinline]] void check_in_full(const void* pointer, Caller caller) {
  check_kernel_access(*running_thread, bytes_at(pointer, Bytes), How, caller);
}

template <size_t Bytes, Access How>
[[gnu::always_inline]] inline void on_access(const void* pointer, Caller caller) {
  const ByteRange range = bytes_at(pointer, Bytes);
  if (running_thread == nullptr) return check_host_access(range, How);
  if (!is_harmless(*running_thread, range, How)) check_in_full<Bytes, How>(pointer, caller);
}

void on_range(const void* pointer, size_t bytes, Access access, Caller caller) {
  if (bytes == 0) return;
  if (running_thread == nullptr) return check_host_access(bytes_at(pointer, bytes), access);
  check_access_for(*running_thread, bytes_at(pointer, bytes), access, caller);
}

void on_volatile_read(const void* pointer, size_t bytes, Caller caller) {
  if (running_thread == nullptr) return on_range(pointer, bytes, Access::read, caller);
  check_synchronizing_access(*running_thread, bytes_at(pointer, bytes), Access::poll, caller);
}

/// After a fence, a volatile write is how a thread raises a flag, and as good as an atomic. Without
/// one it orders nothing.
void on_volatile_write(const void* pointer, size_t bytes, Caller caller) {
  if (running_thread == nullptr || !running_thread->has_fenced) {
    return on_range(pointer, bytes, Access::write, caller);
  }
  check_atomic_store(*running_thread, bytes_at(pointer, bytes), caller);
}

[[gnu::noinline]] void on_stocktaking(Caller caller) {
  Thread* const thread = running_thread;
  if (thread == nullptr) return take_stock_of_host();
  thread->launch->pace.take_stock();
  if (profiler != nullptr && profiler->traffic().add_basic_block(*thread, caller)) {
    thread->launch->scheduler.let_other_lanes_run(*thread);
  }
}

}  // namespace

#define LADDER_ACCESS_HOOKS(bytes)                                                           \
  void __tsan_read##bytes(void* at) { on_access<bytes, Access::read>(at, LADDER_CALLER); }   \
  void __tsan_write##bytes(void* at) { on_access<bytes, Access::write>(at, LADDER_CALLER); } \
  void __tsan_volatile_read##bytes(void* at) { on_volatile_read(at, bytes, LADDER_CALLER); } \
  void __tsan_volatile_write##bytes(void* at) { on_volatile_write(at, bytes, LADDER_CALLER); }

extern "C" {

void __tsan_init() { start_process(); }

LADDER_ACCESS_HOOKS(1)
LADDER_ACCESS_HOOKS(2)
LADDER_ACCESS_HOOKS(4)
LADDER_ACCESS_HOOKS(8)
LADDER_ACCESS_HOOKS(16)

void __tsan_read_range(void* at, size_t bytes) { on_range(at, bytes, Access::read, LADDER_CALLER); }
void __tsan_write_range(void* at, size_t bytes) {
  on_range(at, bytes, Access::write, LADDER_CALLER);
}

void __tsan_vptr_update(void** at, void* /*table*/) {
  on_range(at, sizeof *at, Access::write, LADDER_CALLER);
}

void __sanitizer_cov_trace_pc() {
  if (--steps_until_stocktaking < 0) [[unlikely]] {
    on_stocktaking(LADDER_CALLER);
  }
}

// The compiler puts no hooks round these library calls, so hooked_symbols.txt redirects them.

void* ladder_memmove(void* to, const void* from, size_t bytes) {
  on_range(from, bytes, Access::read, LADDER_CALLER);
  on_range(to, bytes, Access::write, LADDER_CALLER);
  return std::memmove(to, from, bytes);
}

[[gnu::alias("ladder_memmove")]] void* ladder_memcpy(void* to, const void* from, size_t bytes);

void* ladder_memset(void* to, int value, size_t bytes) {
  on_range(to, bytes, Access::write, LADDER_CALLER);
  return std::memset(to, value, bytes);
}

int ladder_memcmp(const void* left, const void* right, size_t bytes) {
  on_range(left, bytes, Access::read, LADDER_CALLER);
  on_range(right, bytes, Access::read, LADDER_CALLER);
  return std::memcmp(left, right, bytes);
}

size_t ladder_fread(void* to, size_t item_bytes, size_t items, std::FILE* file) {
  const size_t items_read = std::fread(to, item_bytes, items, file);
  on_range(to, item_bytes * items_read, Access::write, LADDER_CALLER);
  return items_read;
}

size_t ladder_fwrite(const void* from, size_t item_bytes, size_t items, std::FILE* file) {
  on_range(from, item_bytes * items, Access::read, LADDER_CALLER);
  return std::fwrite(from, item_bytes, items, file);
}

std::istream* ladder_stream_read(std::istream* stream, char* to, std::streamsize bytes) {
  on_range(to, stream->read(to, bytes).gcount(), Access::write, LADDER_CALLER);
  return stream;
}

std::ostream* ladder_stream_write(std::ostream* stream, const char* from, std::streamsize bytes) {
  on_range(from, bytes, Access::read, LADDER_CALLER);
  return &stream->write(from, bytes);
}
}

}  // namespace ladder::cpu_device
