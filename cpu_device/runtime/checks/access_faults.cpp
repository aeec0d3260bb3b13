#include "cpu_device/runtime/checks/access_faults.hpp"

#include <fmt/core.h>

#include "cpu_device/runtime/checks/arguments.hpp"
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/memory/program_image.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

constexpr Address plausible_offset = Address{1} << 28;

[[noreturn]] void fault(KernelThread thread, Kind kind, Access access, const std::string& what) {
  report(kind, here(), fmt::format("{} {} {}", thread.name(), does(access), what));
  abandon_launch(cudaErrorIllegalAddress);
}

/// " (argument 2 of add, b)", if `address` was likely computed from one that no buffer holds.
std::string argument_behind(const CheckedLaunch& launch, Address address) {
  std::optional<PointerArgument> nearest;
  for (const PointerArgument& argument : pointer_arguments(launch)) {
    if (argument.pointer <= address && (!nearest || argument.pointer > nearest->pointer))
      nearest = argument;
  }
  if (!nearest || address - nearest->pointer >= plausible_offset ||
      arena.contains(nearest->pointer))
    return "";
  const std::string& name = nearest->parameter->name;
  return fmt::format(" (argument {} of {}{})", nearest->position, launch.entry.name,
                     name.empty() ? "" : ", " + name);
}

/// Returns whether the bytes are unwritten because an asynchronous copy has not been waited for.
bool report_copy_in_flight(KernelThread thread, Buffer& buffer, Address address) {
  CheckedLaunch& launch = thread.launch;
  const auto copier = launch.accesses.copies_in_flight().copier_to(address);
  if (!copier) return false;
  buffer.raced = true;
  const Place place = here();
  report(
      Kind::race, place,
      both_sides(
          place,
          fmt::format("{} reads {}", launch.name_in_block(thread.index), buffer.element(address)),
          launch.place_of(*copier->instruction),
          fmt::format("while the asynchronous copy of {} may still be filling it",
                      launch.name_in_block(copier->thread))) +
          "A copy has landed only once its own thread has committed it and waited for its group. " +
          (copier->thread == thread.index
               ? "How many newer groups may stay in flight?"
               : "How many newer groups may stay in flight, and does a barrier "
                 "follow the wait?"));
  return true;
}

std::string question_about_unwritten(const Buffer& buffer, Address address) {
  if (buffer.pitch > buffer.row_bytes &&
      (address - buffer.start) % buffer.pitch >= buffer.row_bytes) {
    return fmt::format(
        "That is padding: a row has {} bytes, but rows start {} bytes apart. Does the index step "
        "from row to row by the width, or by the pitch?",
        buffer.row_bytes, buffer.pitch);
  }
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

[[noreturn]] void report_stray_access(KernelThread thread, Address address, Access access) {
  const std::string through = argument_behind(thread.launch, address);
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

[[noreturn]] void report_out_of_bounds(KernelThread thread, const Buffer& buffer, ByteRange range,
                                       Access access) {
  const bool before = range.start < buffer.start;
  const Address first_outside = before ? range.start : std::max(range.start, buffer.range().end);
  const char* question = "Which threads have no element to work on, and is the size in bytes?";
  if (before) question = "Which index can be negative?";
  if (buffer.is_sized_by_launch) {
    question = "Its size is the third value in <<< >>>, in bytes. How many does a block need?";
  }
  fault(thread, Kind::out_of_bounds, access,
        fmt::format("{}, {} {}.\n{}", buffer.element(first_outside),
                    before ? "before the start of its" : "past the end of its", buffer.extent(),
                    question));
}

[[noreturn]] void report_misaligned(KernelThread thread, const Buffer& buffer, Address address,
                                    size_t alignment) {
  report(Kind::misaligned, here(),
         fmt::format("{} accesses {} bytes at {}, {} bytes past a multiple of {}.\n"
                     "A GPU needs that address to be a multiple of {}. Which elements must be "
                     "handled one at a time?",
                     thread.name(), alignment, buffer.element(address), address % alignment,
                     alignment, alignment));
  abandon_launch(cudaErrorMisalignedAddress);
}

/// Copying a struct reads its padding, and a wide load may take in the unused end of a row.
bool is_partly_written(const Buffer& buffer, ByteRange range,
                       const engine::Instruction& instruction, Access access) {
  size_t offset = range.start - buffer.start;
  size_t bytes = range.size();
  const size_t element_bytes = buffer.naming.element_bytes;
  if (buffer.naming.has_structs && instruction.is_only_copied && element_bytes > bytes) {
    offset -= offset % element_bytes;
    bytes = std::min(element_bytes, buffer.bytes - offset);
  }
  const bool may_be_padded =
      range.size() > sizeof(double) || (!buffer.written_by_host && !modifies(access));
  return may_be_padded && buffer.written.has_any(offset, bytes);
}

}  // namespace

void check_place(KernelThread thread, const Buffer* nearest, ByteRange range, size_t alignment,
                 Access access) {
  if (nearest == nullptr || nearest->on_device != nullptr)
    report_stray_access(thread, range.start, access);
  const Buffer& buffer = *nearest;
  if (range.start % alignment != 0) report_misaligned(thread, buffer, range.start, alignment);
  if (buffer.freed) {
    fault(thread, Kind::wrong_memory, access,
          fmt::format("{}, which was freed at {}.\nWhat is the last use of that memory?",
                      buffer.element(range.start), buffer.freed_at.place().text()));
  }
  if (!buffer.range().contains(range)) report_out_of_bounds(thread, buffer, range, access);
  if (buffer.space == Space::constant && modifies(access)) {
    fault(thread, Kind::wrong_memory, access,
          buffer.element(range.start) + ", which is __constant__.\nOnly the host can change it.");
  }
}

void check_unwritten_read(KernelThread thread, Buffer& buffer, ByteRange range, Access access) {
  CheckedLaunch& launch = thread.launch;
  const engine::Instruction& instruction = *launch.running.instruction;
  const size_t offset = range.start - buffer.start;
  const size_t end = offset + range.size();
  if (buffer.space == Space::managed && !holds_filler(to_pointer(range.start), range.size())) {
    return buffer.written.add(offset, range.size());
  }
  const Address address = buffer.start + buffer.written.find(false, offset, end);
  if (buffer.raced || report_copy_in_flight(thread, buffer, address)) return;
  if (is_partly_written(buffer, range, instruction, access)) return;
  // CUB moves whole tiles through shared memory, and drops what lies past the end of the data.
  if (buffer.space == Space::shared &&
      launch.entry.origin_of(launch.kernel, instruction).is_in_algorithm)
    return;
  if (modifies(access)) buffer.written.add(offset, range.size());
  if (!is_first_at(Kind::uninitialized, to_address(&instruction))) return;

  const std::string message =
      fmt::format("{} {} {}, which nothing has written.\n{}", thread.name(), does(access),
                  buffer.element(address), question_about_unwritten(buffer, address));
  // If another thread writes it later without a barrier, that race is the better explanation.
  thread.launch.afterwards.emplace_back([&buffer, place = here(), message] {
    if (!buffer.raced) report(Kind::uninitialized, place, message);
  });
}

}  // namespace ladder::cpu_device
