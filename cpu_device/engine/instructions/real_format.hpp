/// @file
/// Floating-point formats from 8 to 64 bits. A double holds every value of each exactly.
#pragma once

#include <cmath>

#include "cpu_device/engine/instruction.hpp"
#include "cpu_device/ptx/module.hpp"

namespace ladder::cpu_device::engine {

enum class Rounding : std::uint8_t { nearest, to_zero, down, up, nearest_away };

class RealFormat {
 public:
  /// Of one element of the type.
  explicit RealFormat(ptx::Type type);

  double decode(u64 bits) const;

  /// A NaN becomes the one that a GPU gives, except in a double.
  u64 encode(double value, Rounding rounding = Rounding::nearest) const;

  /// A NaN with the sign, and as much of the payload as fits, of this one.
  u64 encode_nan(double nan) const;

  /// Zero, with its sign, in place of a subnormal number.
  double flushed(double value) const {
    return std::abs(value) < least_normal_ ? std::copysign(0.0, value) : value;
  }

  double largest() const { return decode(largest_bits()); }
  u64 sign_bit() const { return u64{1} << (exponent_bits_ + fraction_bits_ + unused_bits_); }

 private:
  u64 largest_bits() const;

  int exponent_bits_;
  int fraction_bits_;
  int unused_bits_;  ///< Below the fraction.
  bool has_infinity_;
  int bias_;
  double least_normal_;
};

/// The sum, with its last bit set if it is inexact. Rounding that to a narrower format gives what
/// rounding the exact sum would.
double sum_for_rounding(double a, double b, Rounding rounding);

}  // namespace ladder::cpu_device::engine
