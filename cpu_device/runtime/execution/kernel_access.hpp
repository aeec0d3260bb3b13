/// @file
/// The checks on each load and store of a kernel. The usual case is inlined into the hooks.
#pragma once

#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/execution/meetings.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/profile/profiler.hpp"

namespace ladder::cpu_device {

/// For an access outside the buffers that the launch has opened so far. Returns the buffer, opened,
/// or null for memory that needs no checks. If the access is a fault, it abandons the launch.
Buffer* admit_access(Thread& thread, ByteRange range, Access access);

/// Some of the bytes that the thread reads have not been written.
void check_unwritten_read(Thread& thread, Buffer& buffer, ByteRange range, Access access,
                          Address site);

/// Stamps the access, and reports a race.
[[gnu::always_inline]] inline void check_order(Thread& thread, Buffer& buffer, ByteRange range,
                                               Access access, unsigned site) {
  Launch& launch = *thread.launch;
  const Stamp stamp(launch.order.now(), thread.index, site, access);
  const Race race =
      buffer.shadow.access(range.start - buffer.start, range.size(), stamp, launch.order);
  if (race.earlier) [[unlikely]] {
    launch.races.found(buffer, race, stamp, range);
  }
}

/// Whether the access needs no further look. This calls nothing, so it costs only a few cycles.
[[gnu::always_inline]] inline bool is_harmless(const Thread& thread, ByteRange range,
                                               Access access) {
  if (thread.stack.contains(range.start)) return true;
  if (access != Access::read || profiler != nullptr) return false;
  const Buffer* buffer = arena.owner(range.start);
  if (buffer == nullptr) return false;
  const size_t offset = range.start - buffer->start;
  return offset < buffer->open_bytes &&
         buffer->shadow.is_repeated_read(offset, range.size(), thread.launch->order);
}

/// Returns the buffer; null for the thread's own memory and the program's constants.
[[gnu::always_inline]] inline Buffer* check_kernel_access(Thread& thread, ByteRange range,
                                                          Access access, Caller caller) {
  Buffer* buffer = arena.owner(range.start);
  if (buffer == nullptr && thread.stack.contains(range.start)) return nullptr;
  if (buffer == nullptr || range.start < buffer->start ||
      range.end - buffer->start > buffer->open_bytes) [[unlikely]] {
    buffer = admit_access(thread, range, access);
    if (buffer == nullptr) return nullptr;
  }
  check_order(thread, *buffer, range, access, thread.launch->sites.number_of(thread, caller));

  const size_t offset = range.start - buffer->start;
  if (access == Access::write) {
    buffer->written.set(offset, range.size(), true);
  } else if (!buffer->written.all(offset, range.size())) [[unlikely]] {
    check_unwritten_read(thread, *buffer, range, access, caller.site);
  }
  if (modifies(access) && thread.undefined.happened) [[unlikely]] {
    report_undefined_shuffle(thread);
  }
  if (profiler != nullptr) [[unlikely]] {
    profiler->traffic().add_access(thread, caller, *buffer, range, access);
  }
  return buffer;
}

/// The same, out of line, for accesses that the runtime makes for a thread.
Buffer* check_access_for(Thread& thread, ByteRange range, Access access, Caller caller);

/// An atomic or a volatile read, through which threads may wait for one another.
Buffer* check_synchronizing_access(Thread& thread, ByteRange range, Access access, Caller caller);

/// An atomic that replaces the old value, which therefore need not have been written.
Buffer* check_atomic_store(Thread& thread, ByteRange range, Caller caller);

/// Abandons the launch, unless the address is in local memory, which a GPU keeps in registers.
void check_alignment(Thread& thread, Address address, size_t alignment, const std::string& type);

}  // namespace ladder::cpu_device
