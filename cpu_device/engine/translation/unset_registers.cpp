#include <algorithm>
#include <set>

#include "cpu_device/engine/instructions/steps.hpp"
#include "cpu_device/engine/translation/data_flow.hpp"
#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {

namespace {

/// A register that is never written has no name, but one that it is copied to may.
const ptx::Declaration* variable_in(const Routine& routine, Reg reg) {
  std::set<Reg> copies = {reg};
  for (const Step& step : routine.steps) {
    if (step.op == Op::move && copies.contains(step.inputs[0])) copies.insert(step.outputs[0]);
  }
  for (const Reg copy : copies) {
    if (routine.declared.contains(copy)) return routine.declared.at(copy);
  }
  return nullptr;
}

}  // namespace

void define_unset_registers(Routine& routine) {
  // The first step is a label that nothing jumps to, so what is live there was never written.
  std::set<Reg> unset;
  for_each_live_edge(routine, [&](Reg reg, size_t position) {
    if (position == 0) unset.insert(reg);
  });
  for (const Reg reg : routine.parameters) unset.erase(reg);

  const bool is_checked = std::any_of(routine.steps.begin(), routine.steps.end(),
                                      [](const Step& step) { return step.instruction.is_checked; });
  std::vector<Step> added;
  for (const Reg reg : unset)
    added.push_back(
        unset_step(routine, reg, is_checked, is_checked ? variable_in(routine, reg) : nullptr));
  routine.steps.insert(routine.steps.begin() + 1, added.begin(), added.end());
}

}  // namespace ladder::cpu_device::engine
