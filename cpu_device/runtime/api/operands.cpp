#include "cpu_device/runtime/api/operands.hpp"

#include <fmt/core.h>

#include "common/report/units.hpp"
#include "cpu_device/runtime/memory/host_heap.hpp"
#include "cpu_device/runtime/memory/program_image.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

[[noreturn]] void reject(Kind kind, const std::string& reason) {
  throw Failure{cudaErrorInvalidValue, reason, kind};
}

std::string span_text(const Rows& rows) {
  return count_of(static_cast<double>(rows.hull().size()), "byte");
}

void check_pageable(const Rows& rows, Side side, const std::string& role) {
  if (rows.start == 0) {
    reject(Kind::wrong_memory,
           role + " is a null pointer.\nWas it allocated, and did that succeed?");
  }
  if (arena.contains(rows.start) || !is_mapped(rows.start)) {
    reject(Kind::wrong_memory, role + " points at no memory.\nWas the pointer ever set?");
  }
  if (side == Side::device) {
    reject(Kind::wrong_memory,
           role +
               " is host memory, where device memory is due.\nAre the "
               "arguments in the right order, and which pointer came from cudaMalloc?");
  }
  if (is_freed_heap_memory(rows.start)) {
    reject(Kind::wrong_memory,
           role +
               " is host memory that has been freed.\nWhich free, delete or end of a vector's "
               "life comes before this call?");
  }
  const std::optional<ByteRange> block = find_heap_block(rows.start);
  if ((block && !block->contains(rows.hull())) || leaves_stack_frame(rows.hull()) ||
      !is_mapped(rows.hull().end - 1)) {
    reject(Kind::out_of_bounds,
           fmt::format("{} takes {}, which run past the end of that host memory.\nWas it allocated "
                       "in bytes or in elements?",
                       role, span_text(rows)));
  }
}

void check_buffer(const Rows& rows, const Buffer& buffer, Side side, const std::string& role) {
  if (buffer.on_device != nullptr) {
    reject(Kind::wrong_memory,
           fmt::format("{} is a device variable, whose address the host cannot take.\n"
                       "Use cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.",
                       buffer.label()));
  }
  if (buffer.freed) {
    reject(Kind::wrong_memory,
           fmt::format("{} is {}, which was freed at {}.\nWhat is the last use of that memory?",
                       role, buffer.label(), buffer.freed_at.place().text()));
  }
  if (side == Side::host && !buffer.host_may_touch()) {
    reject(Kind::wrong_memory,
           fmt::format("{} is {}, in device memory, where host memory is due.\nAre the "
                       "arguments in the right order, and does the direction or pointer mode "
                       "agree with them?",
                       role, buffer.label()));
  }
  if (!buffer.range().contains(rows.hull())) {
    reject(Kind::out_of_bounds,
           fmt::format("{} takes {} from {} on, and the buffer has {}.\nWhich size or offset is "
                       "wrong, and is the last piece shorter than the rest?",
                       role, span_text(rows), buffer.element(rows.start), buffer.extent()));
  }
}

}  // namespace

Operand resolve(const Rows& rows, Side side, const std::string& role) {
  Buffer* const buffer = memory_map().find(rows.start);
  if (buffer == nullptr) {
    check_pageable(rows, side, role);
  } else {
    check_buffer(rows, *buffer, side, role);
  }
  return {rows, buffer};
}

void Operand::set_written(bool written) const {
  if (buffer == nullptr) return;
  buffer->written_by_host = true;
  for (size_t i = 0; i < rows.count; ++i) {
    const size_t offset = rows.row(i).start - buffer->start;
    written ? buffer->written.add(offset, rows.row_bytes)
            : buffer->written.remove(offset, rows.row_bytes);
  }
}

void Operand::add_to(Submission& submission, Access access) const {
  if (buffer != nullptr) submission.uses.push_back({buffer, access, ByteRanges(rows)});
}

void check_written(const Operand& operand, const std::string& call, const std::string& role) {
  const Buffer* buffer = operand.buffer;
  if (buffer == nullptr || buffer->host_may_touch()) return;
  for (size_t i = 0; i < operand.rows.count; ++i) {
    const ByteRange row = operand.rows.row(i);
    const Address unwritten = buffer->start + buffer->written.find(false, row.start - buffer->start,
                                                                   row.end - buffer->start);
    if (unwritten == row.end) continue;
    return report(
        Kind::uninitialized, here(),
        fmt::format("{} reads {} as part of {}, and nothing has written it.\nNew device "
                    "memory is not cleared. Do the sizes and leading dimensions match what "
                    "was copied, and should beta be 0 the first time?",
                    call, buffer->element(unwritten), role));
  }
}

}  // namespace ladder::cpu_device
