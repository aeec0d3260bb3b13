#include "cpu_device/runtime/kernels/device_functions.hpp"

#include <fmt/core.h>
#include <map>
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/checks/shared_faults.hpp"
#include "cpu_device/runtime/kernels/device_printf.hpp"
#include "cpu_device/runtime/libraries/random_device.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"

namespace ladder::cpu_device {
namespace {

using engine::NativeCaller;
using engine::u64;
using Arguments = std::span<const u64>;

u64 fail_assertion(const NativeCaller& caller, Arguments arguments) {
  stop_at_assertion(read_string(caller, arguments[0]));
}

u64 allocate_in_kernel(const NativeCaller& /*caller*/, Arguments arguments) {
  Buffer* const buffer = arguments[0] > host_memory_bytes()
                             ? nullptr
                             : memory_map().allocate(Space::device, arguments[0]);
  if (buffer == nullptr) return 0;
  buffer->is_from_kernel = true;
  buffer->allocated_at = CallStack::capture();
  return buffer->start;
}

u64 free_in_kernel(const NativeCaller& /*caller*/, Arguments arguments) {
  if (arguments[0] == 0) return 0;
  Buffer* const buffer = arena.owner(arguments[0]);
  if (buffer == nullptr || !buffer->is_from_kernel || buffer->freed ||
      buffer->start != arguments[0]) {
    stop_running(Kind::wrong_memory,
                 who_runs() +
                     " frees memory that is freed already, or that no kernel allocated.\n"
                     "Where did the pointer come from, and who owns it?",
                 cudaErrorLaunchFailure);
  }
  buffer->freed_at = CallStack::capture();
  memory_map().release(*buffer);
  return 0;
}

/// Findings inside it are about the lane that calls.
engine::Native as_running_thread(u64 (*function)(const NativeCaller&, Arguments)) {
  return [function](const NativeCaller& caller, Arguments arguments) {
    current_kernel_thread()->launch.running =
        caller.warp.thread_at(caller.lane, caller.instruction);
    return function(caller, arguments);
  };
}

}  // namespace

const engine::Native* native_function(std::string_view symbol) {
  static const auto& functions = *new std::map<std::string_view, engine::Native>{
      {"vprintf", as_running_thread(print_from_kernel)},
      {"__assertfail", as_running_thread(fail_assertion)},
      {"malloc", as_running_thread(allocate_in_kernel)},
      {"free", as_running_thread(free_in_kernel)},
      {"ladder_start_random", as_running_thread(start_random)},
      {"ladder_skip_random", as_running_thread(skip_random)},
      {"ladder_draw_random", as_running_thread(draw_random)},
      {"ladder_philox_block", as_running_thread(encrypt_counter)}};
  const auto found = functions.find(symbol);
  return found == functions.end() ? nullptr : &found->second;
}

}  // namespace ladder::cpu_device
