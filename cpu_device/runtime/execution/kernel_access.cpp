#include "cpu_device/runtime/execution/kernel_access.hpp"

#include <fmt/core.h>

#include <cstring>

#include "cpu_device/runtime/memory/program_image.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

[[noreturn]] void fault(const Thread& thread, Kind kind, Access access, const std::string& what) {
  report(kind, here(), fmt::format("{} {} {}", thread.launch->name_of(thread), does(access), what));
  Scheduler::abandon(kind == Kind::misaligned ? cudaErrorMisalignedAddress
                                              : cudaErrorIllegalAddress);
}

bool is_argument(const Launch& launch, ByteRange range) {
  for (int i = 0; i < launch.call.argument_count; ++i) {
    if (bytes_at(launch.arguments[i], launch.call.types[i].bytes).contains(range)) return true;
  }
  return false;
}

bool is_built_in(ByteRange range) {
  for (const void* variable :
       std::initializer_list<const void*>{&threadIdx, &blockIdx, &blockDim, &gridDim}) {
    if (bytes_at(variable, sizeof(uint3)).contains(range)) return true;
  }
  return false;
}

/// A `__shared__` variable outside any function is rewritten to a global reference.
bool is_reference_to_shared(ByteRange range) {
  if (range.size() != sizeof(Address) || !is_program_data(range.start)) return false;
  Address target = 0;
  std::memcpy(&target, to_pointer(range.start), sizeof target);
  const Buffer* buffer = arena.owner(target);
  return buffer != nullptr && buffer->space == Space::shared;
}

/// The pointer argument that `address` was most likely computed from, or -1.
int nearest_argument(const Launch& launch, Address address) {
  int nearest = -1;
  for (int i = 0; i < launch.call.argument_count; ++i) {
    if (launch.call.types[i].element_bytes == 0 || launch.pointer_argument(i) > address) continue;
    if (nearest < 0 || launch.pointer_argument(i) > launch.pointer_argument(nearest)) nearest = i;
  }
  return nearest;
}

[[noreturn]] void report_stray_access(const Thread& thread, Address address, Access access) {
  constexpr Address plausible_offset = Address{1} << 28;
  const Launch& launch = *thread.launch;
  const int argument = nearest_argument(launch, address);
  std::string through;
  if (argument >= 0 && address - launch.pointer_argument(argument) < plausible_offset &&
      !arena.contains(launch.pointer_argument(argument))) {
    const std::string name = launch.argument_name(argument);
    through = fmt::format(" (argument {} of {}{})", argument + 1, launch.call.names.kernel,
                          name.empty() ? "" : ", " + name);
  }
  if (address < plausible_offset && !is_mapped(address)) {
    fault(thread, Kind::wrong_memory, access,
          "through a null pointer" + through +
              ".\nDid cudaMalloc get that pointer's address, and succeed?");
  }
  if (through.empty() && is_program_data(address)) {
    fault(thread, Kind::wrong_memory, access,
          "host memory: a global or static variable.\nShould it be an argument, a constant, or "
          "__device__?");
  }
  if (!arena.contains(address) && is_mapped(address)) {
    fault(thread, Kind::wrong_memory, access,
          "host memory" + through +
              ".\nA kernel reaches only the device's memory. Which pointer "
              "came from cudaMalloc?");
  }
  fault(thread, Kind::out_of_bounds, access,
        fmt::format("address {:#x}, far from any buffer.\nHas an index gone negative or wrapped "
                    "round, or was the pointer never set?",
                    address));
}

[[noreturn]] void report_out_of_bounds(const Thread& thread, const Buffer& buffer, ByteRange range,
                                       Access access) {
  const bool before = range.start < buffer.start;
  const Address first_outside = before ? range.start : std::max(range.start, buffer.range().end);
  const char* question = "Which threads have no element to work on, and is the size in bytes?";
  if (before) question = "Which index can be negative?";
  if (&buffer == &dynamic_shared_buffer()) {
    question = "Its size is the third value in <<< >>>, in bytes. How many does a block need?";
  }
  fault(thread, Kind::out_of_bounds, access,
        fmt::format("{}, {} {}.\n{}", buffer.element(first_outside),
                    before ? "before the start of its" : "past the end of its", buffer.extent(),
                    question));
}

const Thread* find_copier(Launch& launch, Address address, unsigned& site) {
  for (const Thread& thread : launch.scheduler.threads()) {
    for (const AsyncCopy& copy : thread.copies_in_flight) {
      if (!copy.target.contains(address)) continue;
      site = copy.site;
      return &thread;
    }
  }
  return nullptr;
}

/// Returns whether the bytes are unwritten because an asynchronous copy has not been waited for.
bool report_copy_in_flight(const Thread& thread, Buffer& buffer, Address address) {
  Launch& launch = *thread.launch;
  unsigned copy_site = 0;
  const Thread* copier = find_copier(launch, address, copy_site);
  if (copier == nullptr) return false;
  buffer.raced = true;
  const Place place = here();
  report(
      Kind::race, place,
      both_sides(
          place,
          fmt::format("{} reads {}", launch.name_in_block(thread.index), buffer.element(address)),
          launch.sites.place(copy_site),
          fmt::format("while the asynchronous copy of {} may still be filling it",
                      launch.name_in_block(copier->index))) +
          "A copy has landed only once its own thread has committed it and waited for its group. " +
          (copier == &thread ? "How many newer groups may stay in flight?"
                             : "How many newer groups may stay in flight, and does a barrier "
                               "follow the wait?"));
  return true;
}

const char* question_about_unwritten(const Buffer& buffer) {
  if (buffer.space == Space::shared) {
    return "Shared memory starts with whatever the last block left. Which thread should fill this "
           "element?";
  }
  if (buffer.got_unset_upload) {
    return "It was copied from host memory that was never set. Neither malloc, new nor a local "
           "declaration clears it. What should it start as?";
  }
  return "New device memory is not cleared. Which copy, memset or kernel should fill it first, and "
         "is its size in bytes?";
}

}  // namespace

Buffer* admit_access(Thread& thread, ByteRange range, Access access) {
  Buffer* const buffer = memory_map().find(range.start);
  if (buffer == nullptr) {
    const bool is_constant = is_program_constant(range.start) || is_built_in(range) ||
                             is_argument(*thread.launch, range) || is_reference_to_shared(range);
    if (is_constant && !modifies(access)) return nullptr;
    if (const Buffer* overrun =
            memory_map().find_adopted({range.start - range.size(), range.end})) {
      report_out_of_bounds(thread, *overrun, range, access);
    }
    report_stray_access(thread, range.start, access);
  }
  if (buffer->freed) {
    fault(thread, Kind::wrong_memory, access,
          fmt::format("{}, which was freed at {}.\nWhat is the last use of that memory?",
                      buffer->element(range.start), buffer->freed_at.place().text()));
  }
  if (!buffer->range().contains(range)) report_out_of_bounds(thread, *buffer, range, access);
  if (buffer->space == Space::constant && modifies(access)) {
    fault(thread, Kind::wrong_memory, access,
          buffer->element(range.start) + ", which is __constant__.\nOnly the host can change it.");
  }
  if (buffer->open_bytes == 0) thread.launch->open(*buffer);
  return buffer;
}

void check_unwritten_read(Thread& thread, Buffer& buffer, ByteRange range, Access access,
                          Address site) {
  const size_t offset = range.start - buffer.start;
  const size_t end = offset + range.size();
  if (buffer.space == Space::managed && !holds_filler(to_pointer(range.start), range.size())) {
    return buffer.written.set(offset, range.size(), true);
  }
  const Address address = buffer.start + buffer.written.find(false, offset, end);
  if (buffer.raced || report_copy_in_flight(thread, buffer, address)) return;
  // Copying a struct reads its padding, and a wide load may take in the unused end of a row.
  const bool may_be_padded =
      range.size() > sizeof(double) || (!buffer.written_by_host && !modifies(access));
  if (may_be_padded && buffer.written.find(true, offset, end) < end) return;
  if (modifies(access)) buffer.written.set(offset, range.size(), true);
  if (!is_first_at(Kind::uninitialized, site)) return;

  const std::string message =
      fmt::format("{} {} {}, which nothing has written.\n{}", thread.launch->name_of(thread),
                  does(access), buffer.element(address), question_about_unwritten(buffer));
  // If another thread writes it later without a barrier, that race is the better explanation.
  thread.launch->afterwards.emplace_back([&buffer, place = here(), message] {
    if (!buffer.raced) report(Kind::uninitialized, place, message);
  });
}

Buffer* check_access_for(Thread& thread, ByteRange range, Access access, Caller caller) {
  return range.size() == 0 ? nullptr : check_kernel_access(thread, range, access, caller);
}

Buffer* check_synchronizing_access(Thread& thread, ByteRange range, Access access, Caller caller) {
  // A thread that does little else may be waiting for one that has not had its turn.
  constexpr int polls_in_a_turn = 256;
  if (++thread.polls > polls_in_a_turn) thread.launch->scheduler.let_block_run(thread);
  thread.launch->order.acquire(thread.index);
  return check_access_for(thread, range, access, caller);
}

Buffer* check_atomic_store(Thread& thread, ByteRange range, Caller caller) {
  if (thread.stack.contains(range.start)) return nullptr;
  Buffer* const buffer = admit_access(thread, range, Access::atomic);
  buffer->written.set(range.start - buffer->start, range.size(), true);
  return check_synchronizing_access(thread, range, Access::atomic, caller);
}

void check_alignment(Thread& thread, Address address, size_t alignment, const std::string& type) {
  const Buffer* buffer = arena.owner(address);
  if (address % alignment == 0 || buffer == nullptr) return;
  report(Kind::misaligned, here(),
         fmt::format("{} accesses {} at {}, {} bytes past a multiple of {}.\n"
                     "A GPU needs that address to be a multiple of {}. Which elements must be "
                     "handled one at a time?",
                     thread.launch->name_of(thread), type, buffer->element(address),
                     address % alignment, alignment, alignment));
  Scheduler::abandon(cudaErrorMisalignedAddress);
}

}  // namespace ladder::cpu_device
