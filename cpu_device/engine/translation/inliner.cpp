#include "cpu_device/engine/translation/inliner.hpp"

#include <algorithm>
#include <utility>

#include "cpu_device/engine/instructions/steps.hpp"

namespace ladder::cpu_device::engine {

Routine Inliner::flatten(const ptx::Function& function) {
  const Routine& original = program_.routine(function);
  std::vector<Reg> arguments;
  for (const Reg reg : original.parameters) {
    const bool is_wide = original.registers[reg].is_wide;
    arguments.push_back(function.is_kernel ? flat_.constant(0, is_wide) : flat_.variable(is_wide));
  }
  if (!function.is_kernel) flat_.parameters = arguments;
  flat_.results = copy(function, arguments, Site::no_caller, 0);
  Step end = function.is_kernel ? exit_step() : return_step(flat_.results);
  end.instruction.site = kernel_.sites.size() - 1;
  flat_.steps.push_back(end);
  return std::exchange(flat_, {});
}

const std::vector<const ptx::Function*>& Inliner::still_called() {
  for (const ptx::Function* function : program_.pointed_at()) {
    if (calls_through_pointers_ && !function->is_kernel && !function->body.empty())
      note_call(function);
  }
  return still_called_;
}

void Inliner::note_call(const ptx::Function* function) {
  if (std::find(still_called_.begin(), still_called_.end(), function) == still_called_.end())
    still_called_.push_back(function);
}

Reg Inliner::copy_register(const Register& original) {
  if (original.kind != Register::Kind::shared) return flat_.add(original);
  const auto* variable = reinterpret_cast<const ptx::Variable*>(original.value);
  std::vector<const ptx::Variable*>& slots = kernel_.shared;
  size_t slot = std::find(slots.begin(), slots.end(), variable) - slots.begin();
  if (variable->is_extern) {
    slot = 0;
    if (slots[0] == nullptr) slots[0] = variable;
  }
  if (slot == slots.size()) slots.push_back(variable);
  if (shared_offset_of(slot) >> 32 != 0) throw ptx::Error("a kernel with so many shared variables");
  return flat_.constant(shared_offset_of(slot), original.is_wide);
}

std::vector<Reg> Inliner::copy(const ptx::Function& function, const std::vector<Reg>& arguments,
                               u32 caller, size_t stack_bytes) {
  const Routine& original = program_.routine(function);
  if (arguments.size() != original.parameters.size())
    throw ptx::Error("a call of " + std::string(function.name) + " with the wrong arguments");
  std::vector<Reg> renamed;
  for (const Register& one : original.registers) renamed.push_back(copy_register(one));
  for (size_t i = 0; i < arguments.size(); ++i)
    flat_.steps.push_back(move_step(flat_, renamed[original.parameters[i]], arguments[i]));
  const int first_label =
      std::exchange(flat_.label_count, flat_.label_count + original.label_count);
  stack_bytes += original.frame_bytes;
  flat_.frame_bytes = std::max(flat_.frame_bytes, stack_bytes);

  open_.push_back(&function);
  std::vector<Reg> results;
  for (Step step : original.steps) {
    for (Reg& reg : step.outputs) reg = renamed[reg];
    for (Reg& reg : step.inputs) reg = renamed[reg];
    for (int& label : step.labels) label += first_label;
    step.instruction.site = kernel_.sites.size();
    kernel_.sites.push_back({&function, step.statement, caller});
    if (step.op == Op::call) {
      copy_call(std::move(step), stack_bytes);
    } else if (step.op == Op::end && step.instruction.run == nullptr) {
      results = step.inputs;
    } else {
      flat_.steps.push_back(std::move(step));
    }
  }
  open_.pop_back();
  return results;
}

void Inliner::copy_call(Step call, size_t stack_bytes) {
  constexpr size_t most_steps =
      1 << 20;  // Calls within calls could otherwise multiply without end.
  const bool recurses = std::find(open_.begin(), open_.end(), call.callee) != open_.end();
  if (call.callee != nullptr && !recurses && flat_.steps.size() < most_steps) {
    const std::vector<Reg> results =
        copy(*call.callee, call.inputs, call.instruction.site, stack_bytes);
    for (size_t i = 0; i < std::min(results.size(), call.outputs.size()); ++i)
      flat_.steps.push_back(move_step(flat_, call.outputs[i], results[i]));
    return;
  }
  calls_through_pointers_ |= call.callee == nullptr;
  if (call.callee != nullptr) {
    note_call(call.callee);
    call.inputs.push_back(flat_.constant(program_.address_of(*call.callee), true));
  }
  flat_.steps.push_back(std::move(call));
}

}  // namespace ladder::cpu_device::engine
