#include "cpu_device/runtime/execution/launch.hpp"

#include <fmt/core.h>

#include <cstring>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/profile/profiler.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

std::int64_t launch_count = 0;

std::int64_t volume(dim3 extent) { return std::int64_t{extent.x} * extent.y * extent.z; }

uint3 coordinates_in(dim3 extent, std::int64_t number) {
  return {static_cast<unsigned>(number % extent.x),
          static_cast<unsigned>(number / extent.x % extent.y),
          static_cast<unsigned>(number / extent.x / extent.y)};
}

std::string coordinates_text(dim3 extent, std::int64_t number) {
  const uint3 at = coordinates_in(extent, number);
  if (extent.z > 1) return fmt::format("({},{},{})", at.x, at.y, at.z);
  return extent.y > 1 ? fmt::format("({},{})", at.x, at.y) : std::to_string(at.x);
}

}  // namespace

Launch::Launch(const KernelCall& kernel_call, void** argument_values,
               const LaunchShape& launch_shape, size_t shared_limit_bytes)
    : call(kernel_call),
      arguments(argument_values),
      shape(launch_shape),
      number(++launch_count),
      scheduler(*this, shape.block),
      races(*this),
      pace(*this,
           static_cast<double>(volume(shape.grid)) * static_cast<double>(volume(shape.block))),
      shared_limit_bytes_(shared_limit_bytes) {}

std::string Launch::name_in_block(int thread) const {
  return "thread " + coordinates_text(shape.block, thread);
}

std::string Launch::name_of(int thread, std::int64_t block) const {
  if (volume(shape.grid) == 1) return name_in_block(thread);
  return name_in_block(thread) + " of block " + coordinates_text(shape.grid, block);
}

Address Launch::pointer_argument(int index) const {
  Address value = 0;
  if (call.types[index].element_bytes > 0) std::memcpy(&value, arguments[index], sizeof value);
  return value;
}

std::string Launch::argument_name(int index) const {
  const std::vector<std::string> names = split(call.names.arguments, ',');
  return static_cast<int>(names.size()) == call.argument_count ? names[index] : "";
}

/// A buffer that several arguments point into is a workspace, which none of their names would fit.
void Launch::name_buffers_by_arguments() const {
  std::map<Buffer*, std::vector<int>> pointing_into;
  for (int i = 0; i < call.argument_count; ++i) {
    if (Buffer* buffer = arena.owner(pointer_argument(i))) pointing_into[buffer].push_back(i);
  }
  for (const auto& [buffer, indices] : pointing_into) {
    Naming& naming = buffer->naming;
    const int first = indices.front();
    if (naming.element_bytes <= 1) naming.element_bytes = call.types[first].element_bytes;
    const bool fits = indices.size() == 1 && pointer_argument(first) == buffer->start;
    if (fits && !naming.settled && !argument_name(first).empty())
      naming.name = argument_name(first);
  }
}

/// Here a variable has one address. On a GPU the host's name for it points at a host stand-in.
void Launch::check_variables_as_arguments() const {
  for (int i = 0; i < call.argument_count; ++i) {
    const Buffer* buffer = memory_map().find(pointer_argument(i));
    if (buffer == nullptr || !buffer->variable || buffer->space == Space::managed) continue;
    const std::string name = argument_name(i);
    if (name.empty() ? buffer->address_given : name != buffer->naming.name) continue;
    report(Kind::wrong_memory, here(),
           fmt::format("The host passes {} to {}, but cannot take a device variable's address.\n"
                       "Can the kernel use it by name? If not, cudaGetSymbolAddress gives one.",
                       buffer->label(), call.names.kernel));
  }
}

Submission Launch::run() {
  check_variables_as_arguments();
  name_buffers_by_arguments();
  gridDim = shape.grid;
  blockDim = shape.block;
  dynamic_shared_buffer().bytes = shape.shared_bytes;
  if (profiler != nullptr) profiler->traffic().start_kernel(call.names.kernel);

  for (; block_number < volume(shape.grid); ++block_number) {
    start_block();
    if (!scheduler.run_block()) break;
  }
  for (const auto& judge : afterwards) judge();

  Submission submission{Job::kernel,
                        std::string("kernel ") + call.names.kernel,
                        static_cast<double>(pace.steps()) / speeds::basic_blocks_per_second,
                        {}};
  for (Buffer* buffer : opened_) close(*buffer, submission);
  return submission;
}

void Launch::start_block() {
  blockIdx = coordinates_in(shape.grid, block_number);
  order.start_block();
  last_barrier = 0;
  keep_clock_in_range();
  for (Buffer* buffer : opened_) {
    if (buffer->space == Space::shared) buffer->written.reset(buffer->bytes, /*written=*/false);
  }
}

void Launch::forget_accesses() {
  for (Buffer* buffer : opened_)
    buffer->shadow.reset(buffer->bytes, buffer->space == Space::shared);
  order.restart(block_number);
  order.start_block();
}

void Launch::count_shared(const Buffer& buffer) {
  if (&buffer == &dynamic_shared_buffer()) return;
  static_shared_bytes += buffer.bytes;
  const bool fits_statically = static_shared_bytes <= limits::default_shared_bytes;
  if (fits_statically && static_shared_bytes + shape.shared_bytes <= shared_limit_bytes_) return;
  const size_t needed = static_shared_bytes + (fits_statically ? shape.shared_bytes : 0);
  const size_t allowed = fits_statically ? shared_limit_bytes_ : limits::default_shared_bytes;
  report(Kind::launch, here(),
         fmt::format("With {}, a block needs {} bytes of shared memory, and a GPU gives it {}.\n"
                     "Use smaller tiles, or ask for more dynamic shared memory with "
                     "cudaFuncSetAttribute.",
                     buffer.label(), format_count(static_cast<double>(needed)),
                     format_count(static_cast<double>(allowed))));
  Scheduler::abandon(cudaErrorLaunchOutOfResources);
}

void Launch::open(Buffer& buffer) {
  const bool shared = buffer.space == Space::shared;
  if (shared) {
    count_shared(buffer);
    buffer.written.reset(buffer.bytes, /*written=*/false);
  }
  if (buffer.is_guarded()) set_accessible(buffer.start, buffer.bytes, true);
  buffer.shadow.reset(buffer.bytes, /*per_block=*/shared);
  buffer.open_bytes = buffer.bytes;
  buffer.raced = false;
  opened_.push_back(&buffer);
}

void Launch::close(Buffer& buffer, Submission& submission) {
  if (buffer.space != Space::shared) {
    Footprint footprint = buffer.shadow.footprint(buffer.start, order);
    for (const Access access : {Access::read, Access::write, Access::atomic, Access::poll}) {
      ByteRanges& ranges = footprint[static_cast<int>(access)];
      if (ranges.empty()) continue;
      submission.seconds += static_cast<double>(ranges.bytes()) / speeds::memory_bytes_per_second;
      submission.uses.push_back({&buffer, access, std::move(ranges)});
    }
  }
  if (buffer.is_guarded()) set_accessible(buffer.start, buffer.bytes, false);
  buffer.shadow = {};
  buffer.open_bytes = 0;
}

}  // namespace ladder::cpu_device
