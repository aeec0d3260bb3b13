/// @file
/// What floating-point arithmetic and conversions share.
#pragma once

#include "cpu_device/engine/instructions/lanewise.hpp"
#include "cpu_device/engine/instructions/real_format.hpp"

namespace ladder::cpu_device::engine {

/// The modifiers that say how a result is rounded and bounded.
struct RealModes {
  explicit RealModes(Opcode& opcode);

  double operand(const RealFormat& format, u64 bits) const {
    return flushes ? format.flushed(format.decode(bits)) : format.decode(bits);
  }
  u64 result(const RealFormat& format, double value) const;

  bool is_plain() const { return rounding == Rounding::nearest && !flushes && !saturates; }

  Rounding rounding = Rounding::nearest;
  bool names_rounding = false;  ///< If not, a GPU may fuse the instruction with another.
  bool flushes;
  bool saturates;  ///< To between 0 and 1.
  bool is_rectified;
  bool stays_finite;
};

/// Like `emit_formula`, and marks the infinities and NaNs that the instruction makes.
Step& finish_real(Translator& translator, ptx::Type result, ptx::Type operand, int inputs,
                  Formula formula);

}  // namespace ladder::cpu_device::engine
