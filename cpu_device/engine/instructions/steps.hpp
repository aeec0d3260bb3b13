/// @file
/// The steps that the passes make or change, apart from any statement.
#pragma once

#include "cpu_device/engine/translation/routine.hpp"
#include "cpu_device/ptx/debug_info.hpp"

namespace ladder::cpu_device::engine {

/// The detail of a subscript of an array whose shape is known.
struct Bound {
  const ptx::Declaration* array;
  size_t dimension;
  u64 extent;
};

Step move_step(const Routine& routine, Reg to, Reg from);
/// `variable` may be null.
Step unset_step(const Routine& routine, Reg to, bool is_marked, const ptx::Declaration* variable);
Step clock_step(Reg to);

/// Marks local memory as that of an unset variable, or with none, clears its marks.
Step fresh_local_step(Reg address, size_t bytes, const ptx::Declaration* unset);

Step store_step(Routine& routine, Reg address, u64 offset, Reg value);

Step branch_step(Reg condition, int label);
void negate_branch(Step& branch);
Step exit_step();
Step breakpoint_step();
Step return_step(const std::vector<Reg>& results);
Step refusal_step(Routine& routine, const std::string& feature);

/// The step's inputs are a base and an index, which `widening` makes wide unless it is a move.
void make_subscript(Step& step, Op widening, s64 stride);

/// The step's inputs are two factors and an addend.
void make_fused_product(Step& step, bool is_double, bool negates_product, bool negates_addend);

}  // namespace ladder::cpu_device::engine
