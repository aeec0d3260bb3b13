/// @file
/// Where a routine's registers are written, read and live.
#pragma once

#include <functional>

#include "cpu_device/engine/translation/routine.hpp"

namespace ladder::cpu_device::engine {

class Definitions {
 public:
  explicit Definitions(Routine& routine);

  /// The step that writes the register, if only one does.
  Step* only(Reg reg) const { return writes(reg) == 1 ? last_[reg] : nullptr; }

  /// Whether the register has one value wherever it can be read.
  bool is_stable(Reg reg) const { return writes(reg) <= 1; }

  std::vector<int> reads;

 private:
  int writes(Reg reg) const { return reg < writes_.size() ? writes_[reg] : 0; }

  std::vector<int> writes_;
  std::vector<Step*> last_;
};

/// Calls `visit(reg, position)` for each basic block's first step before which a variable is live,
/// and for each block's last step after which it is.
void for_each_live_edge(const Routine& routine, const std::function<void(Reg, size_t)>& visit);

}  // namespace ladder::cpu_device::engine
