#include "cpu_device/engine/instructions/lanewise.hpp"

namespace ladder::cpu_device::engine {
namespace {

const Instruction* run_formula(Warp& warp, const Instruction& instruction) {
  for_each_lane(warp.active, [&](int lane) {
    std::array<u64, 4> in{};
    for (int i = 0; i < instruction.inputs; ++i) in[i] = warp.input(instruction, i, lane);
    warp.output(instruction, 0, lane, instruction.as<Formula>()(in[0], in[1], in[2], in[3]));
  });
  return instruction.next();
}

}  // namespace

Step& emit_formula(Translator& translator, Reg output, std::vector<Reg> inputs, Flow flow,
                   Formula formula) {
  Step& step = translator.emit(Op::pure, run_formula, {output}, std::move(inputs), flow);
  step.instruction.detail = translator.routine.keep(std::move(formula));
  return step;
}

Step& finish_formula(Translator& translator, std::vector<ptx::Type> types, Flow flow,
                     Formula formula) {
  std::vector<Reg> inputs;
  for (size_t i = 1; i < types.size(); ++i) inputs.push_back(translator.input(i, types[i]));
  const Reg output = translator.output(0, types[0]);
  types.resize(5, b64);
  return emit_formula(translator, output, inputs, flow,
                      [types, inner = std::move(formula)](u64 a, u64 b, u64 c, u64 d) {
                        return inner(extended_as(types[1], a), extended_as(types[2], b),
                                     extended_as(types[3], c), extended_as(types[4], d));
                      });
}

}  // namespace ladder::cpu_device::engine
