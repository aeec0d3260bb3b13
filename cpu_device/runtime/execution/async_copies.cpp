// __pipeline_memcpy_async. The bytes move at once, but count as unwritten until the wait, and as
// written by the waiting thread then: so other threads need a barrier after the wait.
#include <cuda_pipeline_primitives.h>
#include <fmt/core.h>

#include <cstring>

#include "cpu_device/runtime/execution/kernel_access.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

[[noreturn]] void reject_copy(Kind kind, const std::string& rule) {
  report(kind, here(), "__pipeline_memcpy_async " + rule);
  Scheduler::abandon(cudaErrorIllegalAddress);
}

bool is_shared(const Buffer* buffer) { return buffer != nullptr && buffer->space == Space::shared; }

void start_copy(ByteRange target, Address source, size_t zero_bytes, Caller caller) {
  Thread& thread = kernel_thread();
  const size_t bytes = target.size();
  if ((bytes != 4 && bytes != 8 && bytes != 16) || zero_bytes > bytes) {
    reject_copy(Kind::api,
                fmt::format("copies 4, 8 or 16 bytes, of which some may be zeros. It was "
                            "asked for {}, with {} zeros.",
                            bytes, zero_bytes));
  }
  const size_t copied_bytes = bytes - zero_bytes;
  if ((target.start | source) % bytes != 0) {
    const std::string what = fmt::format("{} bytes in one copy", bytes);
    check_alignment(thread, target.start, bytes, what);
    if (copied_bytes > 0) check_alignment(thread, source, bytes, what);
  }
  const Buffer* from =
      check_access_for(thread, {source, source + copied_bytes}, Access::read, caller);
  Buffer* to = check_access_for(thread, target, Access::write, caller);
  if (!is_shared(to) || is_shared(from)) {
    reject_copy(Kind::wrong_memory,
                "copies from global to shared memory, and the target comes first.");
  }
  std::memset(to_pointer(target.start), 0, bytes);
  if (copied_bytes > 0) std::memcpy(to_pointer(target.start), to_pointer(source), copied_bytes);
  to->written.set(target.start - to->start, bytes, false);
  thread.copies_in_flight.push_back(
      {target, thread.launch->sites.number_of(thread, caller), thread.committed_groups});
  if (profiler != nullptr)
    profiler->totals().async_copy_bytes += static_cast<std::int64_t>(copied_bytes);
}

void land_copies(size_t pending_groups) {
  Thread& thread = kernel_thread();
  std::erase_if(thread.copies_in_flight, [&](const AsyncCopy& copy) {
    if (copy.group + pending_groups >= static_cast<size_t>(thread.committed_groups)) return false;
    Buffer& buffer = *arena.owner(copy.target.start);
    check_order(thread, buffer, copy.target, Access::write, copy.site);
    buffer.written.set(copy.target.start - buffer.start, copy.target.size(), true);
    return true;
  });
}

}  // namespace

/// Declared in memcpy_async.h. As on a GPU, what the hardware cannot copy is copied at once.
void start_group_copy(void* to, const void* from, size_t bytes, unsigned rank,
                      unsigned thread_count) {
  const Address target = to_address(to);
  const Address source = to_address(from);
  const bool is_asynchronous = is_shared(arena.owner(target)) && !is_shared(arena.owner(source)) &&
                               (target | source | bytes) % 4 == 0;
  const size_t piece_bytes = is_asynchronous ? 4 : 1;
  Thread& thread = kernel_thread();
  for (size_t at = rank * piece_bytes; at < bytes; at += thread_count * piece_bytes) {
    const ByteRange piece{target + at, target + at + piece_bytes};
    if (is_asynchronous) {
      start_copy(piece, source + at, 0, LADDER_CALLER);
    } else {
      check_access_for(thread, {source + at, source + at + 1}, Access::read, LADDER_CALLER);
      check_access_for(thread, piece, Access::write, LADDER_CALLER);
      std::memcpy(to_pointer(piece.start), to_pointer(source + at), 1);
    }
  }
  ++thread.committed_groups;
}

}  // namespace ladder::cpu_device

namespace device = ladder::cpu_device;

void __pipeline_memcpy_async(void* to_shared, const void* from_global, size_t bytes,
                             size_t zero_bytes) {
  device::start_copy(device::bytes_at(to_shared, bytes), device::to_address(from_global),
                     zero_bytes, LADDER_CALLER);
}

void __pipeline_commit() { ++device::kernel_thread().committed_groups; }

void __pipeline_wait_prior(size_t pending_groups) { device::land_copies(pending_groups); }
