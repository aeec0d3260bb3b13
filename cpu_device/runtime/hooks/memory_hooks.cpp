// With -fsanitize=thread the compiler calls a hook before each load and store of host code. These
// take the place of ThreadSanitizer's. With -fsanitize-coverage it calls one more in each basic
// block.
#include <cstdio>
#include <cstring>
#include <istream>
#include <ostream>

#include "cpu_device/runtime/checks/pace_limits.hpp"
#include "cpu_device/runtime/estimates/host_time.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/process.hpp"

namespace ladder::cpu_device {

namespace {

void on_access(const void* pointer, size_t bytes, Access access) {
  if (bytes > 0) check_host_access(bytes_at(pointer, bytes), access);
}

}  // namespace

#define LADDER_ACCESS_HOOKS(bytes)                                          \
  void __tsan_read##bytes(void* at) { on_access(at, bytes, Access::read); } \
  void __tsan_write##bytes(void* at) { on_access(at, bytes, Access::write); }

extern "C" {

void __tsan_init() { start_process(); }

LADDER_ACCESS_HOOKS(1)
LADDER_ACCESS_HOOKS(2)
LADDER_ACCESS_HOOKS(4)
LADDER_ACCESS_HOOKS(8)
LADDER_ACCESS_HOOKS(16)

void __tsan_read_range(void* at, size_t bytes) { on_access(at, bytes, Access::read); }
void __tsan_write_range(void* at, size_t bytes) { on_access(at, bytes, Access::write); }

void __tsan_vptr_update(void** at, void* /*table*/) { on_access(at, sizeof *at, Access::write); }

void __sanitizer_cov_trace_pc() {
  if (++host_steps % (1 << 16) == 0) [[unlikely]]
    show_host_progress();
}

// The compiler puts no hooks round these library calls, so hooked_symbols.txt redirects them.

void* ladder_memmove(void* to, const void* from, size_t bytes) {
  if (model_host_copy(to, bytes)) return to;
  on_access(from, bytes, Access::read);
  on_access(to, bytes, Access::write);
  return std::memmove(to, from, bytes);
}

[[gnu::alias("ladder_memmove")]] void* ladder_memcpy(void* to, const void* from, size_t bytes);

void* ladder_memset(void* to, int value, size_t bytes) {
  on_access(to, bytes, Access::write);
  return std::memset(to, value, bytes);
}

int ladder_memcmp(const void* left, const void* right, size_t bytes) {
  on_access(left, bytes, Access::read);
  on_access(right, bytes, Access::read);
  return std::memcmp(left, right, bytes);
}

size_t ladder_fread(void* to, size_t item_bytes, size_t items, std::FILE* file) {
  const size_t items_read = std::fread(to, item_bytes, items, file);
  on_access(to, item_bytes * items_read, Access::write);
  return items_read;
}

size_t ladder_fwrite(const void* from, size_t item_bytes, size_t items, std::FILE* file) {
  on_access(from, item_bytes * items, Access::read);
  return std::fwrite(from, item_bytes, items, file);
}

std::istream* ladder_stream_read(std::istream* stream, char* to, std::streamsize bytes) {
  on_access(to, stream->read(to, bytes).gcount(), Access::write);
  return stream;
}

std::ostream* ladder_stream_write(std::ostream* stream, const char* from, std::streamsize bytes) {
  on_access(from, bytes, Access::read);
  return &stream->write(from, bytes);
}
}

}  // namespace ladder::cpu_device
