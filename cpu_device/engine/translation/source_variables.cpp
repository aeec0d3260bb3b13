// What a function's translation takes from the debug information about its variables.

#include "cpu_device/engine/instructions/steps.hpp"
#include "cpu_device/engine/translation/labels_passed.hpp"
#include "cpu_device/engine/translation/translator.hpp"

namespace ladder::cpu_device::engine {

const std::vector<ptx::Local>& Translator::locals() const {
  return program.debug_info().function(function_.name).locals;
}

/// The rest of a frame holds the compiler's own temporaries, and libraries' variables.
void Translator::refresh_frame(const Symbol& frame) {
  emit(fresh_local_step(sum(frame.reg, frame.offset), frame.variable->bytes, nullptr));
  for (const ptx::Local& local : locals()) {
    const ptx::Declaration& declared = local.declared;
    const ptx::Home& home = local.homes.front();
    if (home.name != frame.variable->name || !program.is_checked(declared.location.file)) continue;
    size_t bytes = declared.is_pointer ? sizeof(u64) : declared.element_bytes;
    for (const size_t extent : declared.extents) bytes *= extent;
    if (home.offset + bytes <= frame.variable->bytes)
      emit(fresh_local_step(sum(frame.reg, frame.offset + home.offset), bytes, &declared));
  }
}

void Translator::name_registers() {
  for (const ptx::Local& local : locals()) {
    for (const ptx::Home& home : local.homes) {
      const Symbol* symbol = home.is_register ? find(home.name) : nullptr;
      if (symbol != nullptr) routine.declared.emplace(symbol->reg, &local.declared);
    }
  }
}

void Translator::show_at(Step& breakpoint, VisibleVariables& visible,
                         const ptx::Declaration& declared, const ptx::Home& home) {
  constexpr size_t most_operands = 32;
  const Symbol* symbol = find(home.name);
  if (symbol == nullptr || symbol->variable == nullptr || breakpoint.inputs.size() == most_operands)
    return;
  const bool is_in_memory =
      symbol->kind == Symbol::Kind::local || symbol->kind == Symbol::Kind::variable;
  Reg input = symbol->reg;
  if (is_in_memory)
    input = sum(address_of(*symbol), window_of(symbol->variable->space) + home.offset);
  if (symbol->kind == Symbol::Kind::kernel_parameter)
    input = routine.add(
        {Register::Kind::parameter, symbol->variable->bytes > sizeof(u32), symbol->offset});
  breakpoint.inputs.push_back(input);
  visible.variables.push_back({&declared, is_in_memory});
}

/// The breakpoint reads the variables, so the passes keep them, and need no mode for debugging.
void Translator::place_breakpoint() {
  const ptx::Location& location = statement_->location;
  if (program.environment.breakpoint_in(program.module.files.at(location.file)) != location.line)
    return;
  const LabelsPassed passed(routine.statements, *statement_);
  const ptx::InlinedCall* innermost = nullptr;
  for (const ptx::InlinedCall& call : program.debug_info().function(function_.name).inlined_calls) {
    if (passed.is_in(call.code)) innermost = &call;
  }
  if (!has_breakpoint_.insert(innermost).second) return;

  Step breakpoint = breakpoint_step();
  VisibleVariables visible;
  for (const ptx::Local& local : locals()) {
    const ptx::Location& declared_at = local.declared.location;
    if (!passed.is_in(local.scope) ||
        (declared_at.file == location.file && declared_at.line >= location.line &&
         !local.scope.first.empty()))
      continue;
    const auto home = std::find_if(local.homes.begin(), local.homes.end(),
                                   [&](const ptx::Home& one) { return passed.is_in(one.code); });
    if (home != local.homes.end()) show_at(breakpoint, visible, local.declared, *home);
  }
  for (const auto& [name, variable] : program.module.variables) {
    const ptx::Declaration* declared =
        variable.space == ptx::Space::shared ? program.debug_info().find(name) : nullptr;
    const bool is_listed =
        std::any_of(locals().begin(), locals().end(), [&, &symbol = name](const ptx::Local& local) {
          return local.homes.front().name == symbol;
        });
    if (declared != nullptr && !is_listed && function_.body.find(name) != std::string_view::npos)
      show_at(breakpoint, visible, *declared, {.name = std::string(name)});
  }
  breakpoint.instruction.detail = routine.keep(visible);
  emit(breakpoint);
}

}  // namespace ladder::cpu_device::engine
