#include "cpu_device/engine/program.hpp"

#include <algorithm>
#include <cstring>

#include "cpu_device/engine/translation/labels_passed.hpp"
#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {

Program::Program(std::string_view text, Environment& runner)
    : module(ptx::read_module(text)), environment(runner) {
  for (const auto& [name, variable] : module.variables) {
    for (const ptx::Data::Reference& reference : variable.initial.references) {
      const auto function = module.functions.find(reference.name);
      if (function != module.functions.end()) address_of(function->second);
    }
  }
}

Program::~Program() = default;

const Kernel& Program::kernel(std::string_view name) {
  const auto function = module.functions.find(name);
  if (function == module.functions.end() || !function->second.is_kernel)
    throw ptx::Error("the kernel " + std::string(name) + ", which is not in its module");
  const auto known = kernels_.lower_bound({function->first, 0});
  if (known != kernels_.end() && known->first.first == name && known->second.subroutines.empty())
    return known->second;
  if (!kernels_.contains({function->first, pointed_at_.size()})) {
    Kernel made = link_kernel(*this, function->second);
    kernels_.emplace(std::pair(function->first, pointed_at_.size()), std::move(made));
  }
  return kernels_.at({function->first, pointed_at_.size()});
}

const ptx::DebugInfo& Program::debug_info() {
  if (!debug_info_) debug_info_ = ptx::read_debug_info(module);
  return *debug_info_;
}

void Program::initialize(const ptx::Variable& variable, char* memory) {
  std::copy(variable.initial.bytes.begin(), variable.initial.bytes.end(), memory);
  for (const ptx::Data::Reference& reference : variable.initial.references) {
    const auto function = module.functions.find(reference.name);
    const auto other = module.variables.find(reference.name);
    if (function == module.functions.end() && other == module.variables.end())
      throw ptx::Error("the address of " + std::string(reference.name));
    const u64 base = other == module.variables.end() ? address_of(function->second)
                                                     : environment.address_of(other->second);
    const u64 value = (base + reference.addend) >> reference.shift;
    std::memcpy(memory + reference.offset, &value, reference.bytes);
  }
}

std::vector<ptx::Location> Program::call_stack(const Kernel& kernel,
                                               const Instruction& instruction) {
  std::vector<ptx::Location> stack;
  for (u32 number = instruction.site; number != Site::no_caller;) {
    const Site& site = kernel.sites[number];
    number = site.caller;
    if (site.statement == nullptr) continue;
    if (site.statement->location.file != 0) stack.push_back(site.statement->location);
    // nvcc inlines some functions even with -G, and only the debug information has their callers.
    const std::vector<ptx::InlinedCall>& calls =
        debug_info().function(site.function->name).inlined_calls;
    if (calls.empty()) continue;
    const LabelsPassed passed(routine(*site.function).statements, *site.statement);
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      if (passed.is_in(call->code)) stack.push_back(call->location);
    }
  }
  return stack;
}

const Routine& Program::routine(const ptx::Function& function) {
  std::unique_ptr<Routine>& known = routines_[&function];
  if (known == nullptr) {
    auto made = std::make_unique<Routine>(translate(*this, function));
    define_unset_registers(*made);
    fuse_idioms(*made, debug_info());
    if (module.is_debug) join_pieces(*made, debug_info());
    known = std::move(made);
  }
  return *known;
}

bool Program::is_checked(int file) {
  const auto [entry, is_new] = checked_files_.try_emplace(file, false);
  if (is_new && module.is_debug && module.files.contains(file))
    entry->second = environment.is_checked(module.files.at(file));
  return entry->second;
}

u64 Program::address_of(const ptx::Function& function) {
  constexpr u64 first_address = 0xf00000;
  const size_t index =
      std::find(pointed_at_.begin(), pointed_at_.end(), &function) - pointed_at_.begin();
  if (index == pointed_at_.size()) pointed_at_.push_back(&function);
  return first_address + 16 * index;
}

}  // namespace ladder::cpu_device::engine
