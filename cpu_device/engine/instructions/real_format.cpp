#include "cpu_device/engine/instructions/real_format.hpp"

#include <algorithm>

namespace ladder::cpu_device::engine {
namespace {

constexpr int double_fraction_bits = 52;
constexpr int double_bias = 1023;

int exponent_bits_of(ptx::Type type) {
  if (type.family == ptx::Family::e4m3) return 4;
  if (type.family == ptx::Family::e5m2 || (type.family == ptx::Family::ieee && type.bits == 16))
    return 5;
  return type.bits == 64 ? 11 : 8;
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<u64>(exponent + double_bias) << double_fraction_bits);
}

}  // namespace

RealFormat::RealFormat(ptx::Type type)
    : exponent_bits_(exponent_bits_of(type)),
      fraction_bits_(type.family == ptx::Family::tf32 ? 10 : type.bits - 1 - exponent_bits_),
      unused_bits_(type.bits - 1 - exponent_bits_ - fraction_bits_),
      has_infinity_(type.family != ptx::Family::e4m3),
      bias_((1 << (exponent_bits_ - 1)) - 1),
      least_normal_(power_of_two(1 - bias_)) {}

u64 RealFormat::largest_bits() const {
  const u64 all_ones = (u64{1} << (exponent_bits_ + fraction_bits_)) - 1;
  return (all_ones - (has_infinity_ ? u64{1} << fraction_bits_ : 1)) << unused_bits_;
}

double RealFormat::decode(u64 bits) const {
  if (fraction_bits_ == double_fraction_bits) return std::bit_cast<double>(bits);
  if (fraction_bits_ == 23) return std::bit_cast<float>(static_cast<u32>(bits));
  const u64 magnitude = (bits & (sign_bit() - 1)) >> unused_bits_;
  const u64 fraction = magnitude & ((u64{1} << fraction_bits_) - 1);
  const auto exponent = static_cast<int>(magnitude >> fraction_bits_);
  const u64 significand = exponent == 0 ? fraction : fraction | u64{1} << fraction_bits_;
  double value = static_cast<double>(significand) *
                 power_of_two(std::max(exponent, 1) - bias_ - fraction_bits_);
  if (magnitude << unused_bits_ > largest_bits()) {
    value = std::bit_cast<double>(u64{0x7ff} << double_fraction_bits |
                                  fraction << (double_fraction_bits - fraction_bits_));
  }
  return (bits & sign_bit()) != 0 ? -value : value;
}

u64 RealFormat::encode(double value, Rounding rounding) const {
  if (fraction_bits_ == double_fraction_bits) return std::bit_cast<u64>(value);
  if (std::isnan(value)) return (sign_bit() - 1) >> unused_bits_ << unused_bits_;
  if (fraction_bits_ == 23 && rounding == Rounding::nearest)
    return std::bit_cast<u32>(static_cast<float>(value));
  const u64 sign = std::signbit(value) ? sign_bit() : 0;
  const u64 infinity = largest_bits() + (u64{1} << unused_bits_);
  if (std::isinf(value)) return sign | infinity;

  const u64 bits = std::bit_cast<u64>(std::abs(value));
  const int exponent = static_cast<int>(bits >> double_fraction_bits) - double_bias;
  const int kept_exponent = std::max(exponent, 1 - bias_);
  const u64 unit = u64{1} << double_fraction_bits;
  const u64 significand = (bits & (unit - 1)) | (bits >= unit ? unit : 0);
  const int dropped =
      std::min(62, double_fraction_bits - fraction_bits_ + kept_exponent - exponent);
  const u64 rest = significand & ((u64{1} << dropped) - 1);
  const u64 half = u64{1} << (dropped - 1);
  u64 result =
      (static_cast<u64>(kept_exponent + bias_ - 1) << fraction_bits_) + (significand >> dropped);

  const bool is_nearest = rounding == Rounding::nearest || rounding == Rounding::nearest_away;
  const bool is_outward = rounding == (sign != 0 ? Rounding::down : Rounding::up);
  const bool tie_grows = rounding == Rounding::nearest_away || result % 2 == 1;
  if (is_nearest ? rest > half || (rest == half && tie_grows) : is_outward && rest != 0) ++result;
  return sign |
         std::min(result << unused_bits_, is_nearest || is_outward ? infinity : largest_bits());
}

u64 RealFormat::encode_nan(double nan) const {
  const u64 payload =
      (std::bit_cast<u64>(nan) << 12 >> 12) >> (double_fraction_bits - fraction_bits_);
  return encode(std::copysign(INFINITY, nan)) | payload << unused_bits_;
}

double sum_for_rounding(double a, double b, Rounding rounding) {
  const double sum = a + b;
  if (sum == 0 && rounding == Rounding::down) return -(-a - b);
  const double part_of_b = sum - a;
  const double error = (a - (sum - part_of_b)) + (b - part_of_b);
  const u64 bits = std::bit_cast<u64>(sum);
  if (!std::isfinite(sum) || error == 0 || bits % 2 == 1) return sum;
  return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

}  // namespace ladder::cpu_device::engine
