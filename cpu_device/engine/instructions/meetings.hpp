/// @file
/// Operations for which lanes of a warp wait for one another. They need not all come by the same
/// instruction.
#pragma once

#include "cpu_device/engine/instructions/lanewise.hpp"

namespace ladder::cpu_device::engine {

struct Meeting {
  /// Each of `present` stands at an instruction of this kind, and is to get its outputs.
  using Exchange = void (*)(Warp& warp, Lanes present);

  Exchange exchange = nullptr;
  int mode = 0;
  Synchronization::Kind event = Synchronization::Kind::lanes;
  bool has_mask = true;  ///< As its last input. If not, the whole warp must use one instruction.
  const void* detail = nullptr;
};

/// For `Meeting::exchange`.
inline const Meeting& meeting_of(const Warp& warp, Lanes present) {
  return warp.instruction_of(std::countr_zero(present)).as<Meeting>();
}

Step& emit_meeting(Translator& translator, std::vector<Reg> outputs, std::vector<Reg> inputs,
                   const Meeting& meeting);

}  // namespace ladder::cpu_device::engine
