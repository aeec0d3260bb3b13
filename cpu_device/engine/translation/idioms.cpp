// Unoptimised code spells a subscript as a widening, a shift and an addition, and never fuses a
// multiplication with the addition that follows it, which a GPU's assembler does.
#include "cpu_device/engine/instructions/steps.hpp"
#include "cpu_device/engine/translation/data_flow.hpp"
#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {
namespace {

class Idioms {
 public:
  Idioms(Routine& routine, const ptx::DebugInfo& debug_info)
      : routine_(routine), debug_info_(debug_info), definitions_(routine) {}

  void fuse(Step& step) {
    if (step.op == Op::add_wide) fuse_subscript(step);
    if (step.op == Op::add_real || step.op == Op::subtract_real) fuse_product(step);
    if (step.op == Op::branch) fuse_negation(step);
    if ((step.op == Op::access || step.op == Op::load) && step.instruction.is_checked)
      bound_subscripts(step.inputs[0]);
  }

 private:
  /// The step that makes `reg`, if it is an `op` whose inputs still have the values it saw.
  Step* made_by(Reg reg, Op op) const {
    Step* const step = definitions_.only(reg);
    if (step == nullptr || step->op != op) return nullptr;
    for (const Reg input : step->inputs) {
      if (!definitions_.is_stable(input)) return nullptr;
    }
    return step;
  }

  void fuse_subscript(Step& sum) const {
    const Step* scaled = made_by(sum.inputs[1], Op::scale_wide);
    const s64 stride = scaled == nullptr ? 1 : scaled->instruction.immediate;
    Reg index = scaled == nullptr ? sum.inputs[1] : scaled->inputs[0];
    const Step* widening = made_by(index, Op::widen_signed);
    if (widening == nullptr) widening = made_by(index, Op::widen_unsigned);
    if ((scaled == nullptr && widening == nullptr) || stride <= 0 || stride > INT32_MAX) return;
    if (widening != nullptr) index = widening->inputs[0];
    sum.inputs[1] = index;
    make_subscript(sum, widening == nullptr ? Op::move : widening->op, stride);
  }

  void fuse_product(Step& sum) const {
    for (int side = 0; side < 2; ++side) {
      const Step* product = made_by(sum.inputs[side], Op::multiply_real);
      if (product == nullptr || definitions_.reads[sum.inputs[side]] != 1) continue;
      sum.inputs = {product->inputs[0], product->inputs[1], sum.inputs[1 - side]};
      const bool subtracts = sum.op == Op::subtract_real;
      return make_fused_product(sum, routine_.registers[sum.outputs[0]].is_wide,
                                subtracts && side == 1, subtracts && side == 0);
    }
  }

  void fuse_negation(Step& branch) const {
    const Step* negation = made_by(branch.inputs[0], Op::invert);
    if (negation == nullptr) return;
    branch.inputs = negation->inputs;
    negate_branch(branch);
  }

  /// The array that starts at the address in `reg`, if that is known.
  const ptx::Declaration* array_at(Reg reg) const {
    std::optional<u64> offset;
    for (const Step* step = nullptr; (step = definitions_.only(reg)) != nullptr;
         reg = step->inputs[0]) {
      if (!step->symbol.empty()) return debug_info_.find(step->symbol, offset.value_or(0));
      if (step->op == Op::move || step->op == Op::widen_unsigned) continue;
      const auto added =
          step->op == Op::add_wide ? routine_.constant_in(step->inputs[1]) : std::nullopt;
      if (added && (*added == shared_window || *added == local_window)) continue;
      if (!added || offset) break;
      offset = added;
    }
    return nullptr;
  }

  /// Only subscripts that lead straight to an access are bounded, since `&tile[y][width]` is a
  /// proper pointer.
  void bound_subscripts(Reg address) {
    std::vector<Step*> innermost_first;
    for (Step* step = nullptr; (step = made_by(address, Op::subscript)) != nullptr;
         address = step->inputs[0])
      innermost_first.push_back(step);
    const ptx::Declaration* array = innermost_first.empty() ? nullptr : array_at(address);
    if (array == nullptr || innermost_first.size() > array->extents.size()) return;

    u64 stride = array->element_bytes;
    for (size_t dimension = 1; dimension < array->extents.size(); ++dimension)
      stride *= array->extents[dimension];
    for (size_t dimension = 0; dimension < innermost_first.size(); ++dimension) {
      Step& step = *innermost_first[innermost_first.size() - 1 - dimension];
      if (dimension > 0) stride /= std::max<size_t>(array->extents[dimension], 1);
      if (static_cast<u64>(step.instruction.immediate) != stride) return;
      if (array->extents[dimension] != 0)
        step.instruction.detail = routine_.keep(Bound{array, dimension, array->extents[dimension]});
    }
  }

  Routine& routine_;
  const ptx::DebugInfo& debug_info_;
  Definitions definitions_;
};

}  // namespace

void fuse_idioms(Routine& routine, const ptx::DebugInfo& debug_info) {
  Idioms idioms(routine, debug_info);
  for (Step& step : routine.steps) idioms.fuse(step);
}

}  // namespace ladder::cpu_device::engine
