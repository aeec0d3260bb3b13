#include "cpu_device/engine/translation/data_flow.hpp"

namespace ladder::cpu_device::engine {
namespace {

constexpr u32 nowhere = ~0U;

struct BasicBlock {
  size_t first = 0;
  size_t last = 0;
  std::vector<u32> predecessors{};
  Reg writes =
      nowhere;  ///< These two hold the register that is being followed, if they apply to it.
  Reg needs = nowhere;
};

std::vector<BasicBlock> basic_blocks_of(const Routine& routine) {
  std::vector<BasicBlock> blocks;
  std::vector<u32> by_label(routine.label_count);
  for (size_t at = 0; at < routine.steps.size(); ++at) {
    const Step& step = routine.steps[at];
    if (at == 0 || step.op == Op::label || routine.steps[at - 1].op >= Op::branch)
      blocks.push_back({.first = at});
    blocks.back().last = at;
    if (step.op == Op::label) by_label[step.labels[0]] = blocks.size() - 1;
  }
  for (u32 number = 0; number < blocks.size(); ++number) {
    const Step& last = routine.steps[blocks[number].last];
    if (falls_through(last.op) && number + 1 < blocks.size())
      blocks[number + 1].predecessors.push_back(number);
    if (last.op == Op::label) continue;
    for (const int label : last.labels) blocks[by_label[label]].predecessors.push_back(number);
  }
  return blocks;
}

}  // namespace

Definitions::Definitions(Routine& routine)
    : reads(routine.registers.size()), writes_(reads.size()), last_(reads.size()) {
  for (const Reg reg : routine.parameters) ++writes_[reg];
  for (Step& step : routine.steps) {
    for (const Reg reg : step.inputs) ++reads[reg];
    for (const Reg reg : step.outputs) {
      ++writes_[reg];
      last_[reg] = &step;
    }
  }
}

/// Each register is followed backwards from its reads, so the cost is that of the live ranges.
void for_each_live_edge(const Routine& routine, const std::function<void(Reg, size_t)>& visit) {
  std::vector<BasicBlock> blocks = basic_blocks_of(routine);
  std::vector<std::vector<u32>> writers(routine.registers.size());
  std::vector<std::vector<u32>> readers(routine.registers.size());
  for (u32 number = 0; number < blocks.size(); ++number) {
    for (size_t at = blocks[number].first; at <= blocks[number].last; ++at) {
      for (const Reg reg : routine.steps[at].inputs) {
        const bool is_written_here = !writers[reg].empty() && writers[reg].back() == number;
        if (routine.is_variable(reg) && !is_written_here) readers[reg].push_back(number);
      }
      for (const Reg reg : routine.steps[at].outputs) writers[reg].push_back(number);
    }
  }
  for (Reg reg = 0; reg < readers.size(); ++reg) {
    for (const u32 number : writers[reg]) blocks[number].writes = reg;
    for (std::vector<u32>& pending = readers[reg]; !pending.empty();) {
      BasicBlock& block = blocks[pending.back()];
      pending.pop_back();
      if (block.needs == reg) continue;
      block.needs = reg;
      visit(reg, block.first);
      for (const u32 before : block.predecessors) {
        visit(reg, blocks[before].last);
        if (blocks[before].writes != reg) pending.push_back(before);
      }
    }
  }
}

}  // namespace ladder::cpu_device::engine
