#include "cpu_device/runtime/checks/arguments.hpp"

#include <fmt/core.h>
#include <cstring>
#include <map>
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

/// A buffer that several arguments point into is a workspace, which none of their names would fit.
void name_buffers_by(const std::vector<PointerArgument>& arguments, bool is_library_kernel) {
  std::map<Buffer*, std::vector<const PointerArgument*>> pointing_into;
  for (const PointerArgument& argument : arguments) {
    if (Buffer* buffer = arena.owner(argument.pointer)) pointing_into[buffer].push_back(&argument);
  }
  for (const auto& [buffer, pointers] : pointing_into) {
    Naming& naming = buffer->naming;
    const ptx::Declaration& parameter = *pointers.front()->parameter;
    if (naming.element_bytes <= 1) naming.element_bytes = static_cast<int>(parameter.element_bytes);
    naming.has_structs |= parameter.element_family == ptx::Family::bits;
    const bool fits = pointers.size() == 1 && pointers.front()->pointer == buffer->start;
    if (fits && !naming.settled && !is_library_kernel) naming.name = parameter.name;
  }
}

}  // namespace

std::vector<PointerArgument> pointer_arguments(const CheckedLaunch& launch) {
  const ptx::Function& function = *launch.kernel.function;
  const auto& declared = launch.entry.program().debug_info().function(function.name).parameters;
  std::vector<PointerArgument> arguments;
  for (size_t i = 0; declared.size() == function.parameters.size() && i < declared.size(); ++i) {
    if (!declared[i].is_pointer || function.parameters[i].bytes != sizeof(Address)) continue;
    arguments.push_back({static_cast<int>(i) + 1, 0, &declared[i]});
    std::memcpy(&arguments.back().pointer, &launch.parameters[launch.kernel.parameter_offsets[i]],
                sizeof(Address));
  }
  return arguments;
}

void look_at_arguments(const CheckedLaunch& launch) {
  const std::vector<PointerArgument> arguments = pointer_arguments(launch);
  for (const PointerArgument& argument : arguments) {
    const Buffer* buffer = memory_map().find(argument.pointer);
    if (buffer == nullptr || buffer->on_device == nullptr) continue;
    report(Kind::wrong_memory, here(),
           fmt::format("The host passes {} to {}, but cannot take a device variable's address.\n"
                       "Can the kernel use it by name? If not, cudaGetSymbolAddress gives one.",
                       buffer->label(), launch.entry.name));
  }
  name_buffers_by(arguments, launch.entry.place().file.empty());
}

}  // namespace ladder::cpu_device
