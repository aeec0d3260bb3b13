// Lays out a kernel's code and registers.
#include <set>

#include "cpu_device/engine/translation/inliner.hpp"

namespace ladder::cpu_device::engine {
namespace {

class Linker {
 public:
  explicit Linker(Kernel& kernel) : kernel_(kernel) {}

  /// Gives rows to the fixed values that the steps read.
  void place_fixed_values(const Routine& routine, const std::vector<Step>& steps,
                          std::vector<u32>& rows) {
    rows.resize(routine.registers.size(), no_row);
    for (const Step& step : steps) {
      for (const Reg reg : step.inputs) {
        if (routine.is_variable(reg) || rows[reg] != no_row) continue;
        const Register& fixed = routine.registers[reg];
        rows[reg] = new_row(fixed.is_wide);
        kernel_.fixed_values.push_back(
            {static_cast<FixedValue::Kind>(fixed.kind), fixed.is_wide, rows[reg], fixed.value});
      }
    }
  }

  u32 new_row(bool is_wide) {
    kernel_.row_count += is_wide ? 2 : 1;
    return kernel_.row_count - (is_wide ? 2 : 1);
  }

  /// Returns the position of the first step.
  u32 append(const Routine& routine, const std::vector<Step>& steps, const std::vector<u32>& rows) {
    const auto first = static_cast<u32>(kernel_.code.size());
    std::vector<s64> positions(routine.label_count);
    s64 position = first;
    for (const Step& step : steps) {
      if (step.op == Op::label) positions[step.labels[0]] = position;
      if (step.op != Op::label) ++position;
    }
    for (const Step& step : steps) {
      if (step.op == Op::label) continue;
      Instruction instruction = step.instruction;
      std::vector<s64> distances;
      for (const int label : step.labels)
        distances.push_back(positions[label] - std::ssize(kernel_.code));
      if (!distances.empty()) instruction.immediate = distances[0];
      if (step.op == Op::indexed_jump)
        instruction.detail = &kernel_.jump_tables.emplace_back(distances);
      add_operands(instruction, routine, step, rows);
      kernel_.code.push_back(instruction);
    }
    return first;
  }

  void finish() {
    const u32* rows = kernel_.operand_rows.data();
    for (Instruction& instruction : kernel_.code) {
      instruction.rows = rows;
      rows += instruction.outputs + instruction.inputs;
    }
  }

 private:
  void add_operands(Instruction& instruction, const Routine& routine, const Step& step,
                    const std::vector<u32>& rows) {
    instruction.outputs = step.outputs.size();
    instruction.inputs = step.inputs.size();
    std::vector<Reg> operands = step.outputs;
    operands.insert(operands.end(), step.inputs.begin(), step.inputs.end());
    if (operands.size() > 32)
      throw ptx::Error("a recursive or indirect call with so many arguments");
    for (size_t i = 0; i < operands.size(); ++i) {
      kernel_.operand_rows.push_back(rows[operands[i]]);
      if (routine.registers[operands[i]].is_wide) instruction.wide_operands |= 1U << i;
    }
  }

  Kernel& kernel_;
};

Subroutine describe_subroutine(const Routine& routine, const std::vector<u32>& rows) {
  Subroutine subroutine;
  subroutine.stack_bytes = routine.frame_bytes;
  subroutine.parameter_count = routine.parameters.size();
  std::set<std::pair<u32, bool>> others;
  for (Reg reg = 0; reg < rows.size(); ++reg) {
    if (routine.is_variable(reg) && rows[reg] != no_row)
      others.emplace(rows[reg], routine.registers[reg].is_wide);
  }
  for (const Reg reg : routine.parameters)
    subroutine.registers.push_back(
        others.extract({rows[reg], routine.registers[reg].is_wide}).value());
  subroutine.registers.insert(subroutine.registers.end(), others.begin(), others.end());
  return subroutine;
}

}  // namespace

std::vector<size_t> parameter_offsets_of(const ptx::Function& function) {
  std::vector<size_t> offsets;
  size_t end = 0;
  for (const ptx::Variable& parameter : function.parameters) {
    offsets.push_back(round_up(end, parameter.alignment));
    end = offsets.back() + parameter.bytes;
  }
  offsets.push_back(end);
  return offsets;
}

Kernel link_kernel(Program& program, const ptx::Function& function) {
  Kernel kernel;
  kernel.function = &function;
  kernel.parameter_offsets = parameter_offsets_of(function);
  Inliner inliner(program, kernel);
  Routine main = inliner.flatten(function);
  simplify(main);
  const std::vector<Step> prologue = hoist_invariants(main);
  kernel.local_bytes = main.frame_bytes;

  Linker linker(kernel);
  std::vector<u32> main_rows;
  linker.place_fixed_values(main, prologue, main_rows);
  linker.place_fixed_values(main, main.steps, main_rows);
  for (const Step& step : prologue)
    main_rows[step.outputs[0]] = linker.new_row(main.registers[step.outputs[0]].is_wide);
  kernel.lasting_rows = kernel.row_count;
  kernel.row_count = allocate_rows(main, main_rows, kernel.row_count);

  // Lanes at the lowest position run first, so those in a subroutine return before others go on.
  for (size_t i = 0; i < inliner.still_called().size(); ++i) {
    const ptx::Function& callee = *inliner.still_called()[i];
    Routine routine = inliner.flatten(callee);
    simplify(routine);
    std::vector<u32> rows;
    linker.place_fixed_values(routine, routine.steps, rows);
    kernel.row_count = allocate_rows(routine, rows, kernel.row_count);
    Subroutine& subroutine = kernel.subroutines.emplace_back(describe_subroutine(routine, rows));
    subroutine.address = program.address_of(callee);
    subroutine.position = linker.append(routine, routine.steps, rows);
  }
  kernel.prologue = linker.append(main, prologue, main_rows);
  kernel.entry = linker.append(main, main.steps, main_rows);
  linker.finish();
  return kernel;
}

}  // namespace ladder::cpu_device::engine
