// cvt.
#include <algorithm>

#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/reals.hpp"

namespace ladder::cpu_device::engine {
namespace {

constexpr ptx::Type f32{ptx::Family::ieee, 32};
constexpr ptx::Type f64{ptx::Family::ieee, 64};

u64 highest_of(ptx::Type type) {
  return low_bits(~u64{0}, type.is_signed() ? type.bits - 1 : type.bits);
}
s64 lowest_of(ptx::Type type) { return type.is_signed() ? static_cast<s64>(~highest_of(type)) : 0; }

u64 saturated(u64 value, bool is_signed, ptx::Type to) {
  if (is_signed && static_cast<s64>(value) < 0)
    return std::max(static_cast<s64>(value), lowest_of(to));
  return std::min(value, highest_of(to));
}

void between_integers(Translator& t, ptx::Type to, ptx::Type from) {
  if (t.opcode.take("sat")) {
    finish_formula(t, {to, from}, Flow::bits,
                   [=](u64 a, u64, u64, u64) { return saturated(a, from.is_signed(), to); });
    return;
  }
  const Reg value = t.extended_input(1, from);
  const Reg result = t.extended(t.resized(value, is_wide(to), from.is_signed()), to);
  // Writing the target directly lets a subscript be recognised.
  if (result != value && t.routine.steps.back().outputs[0] == result) {
    t.routine.steps.back().outputs[0] = t.output(0, to);
  } else {
    t.move(t.output(0, to), result);
  }
}

/// An integer as a double that rounds to any narrower format as the integer would.
double integer_for_rounding(u64 magnitude) {
  constexpr u64 dropped = 0x7ff;
  if (magnitude >> 53 != 0 && (magnitude & dropped) != 0)
    magnitude = (magnitude & ~dropped) | (dropped + 1);
  return static_cast<double>(magnitude);
}

double integer_as_double(u64 magnitude, bool is_negative, Rounding rounding) {
  if (rounding == Rounding::nearest) return static_cast<double>(magnitude);
  const int dropped = std::max(0, static_cast<int>(std::bit_width(magnitude)) - 53);
  const bool grows = low_bits(magnitude, dropped) != 0 &&
                     rounding == (is_negative ? Rounding::down : Rounding::up);
  return std::ldexp(static_cast<double>((magnitude >> dropped) + (grows ? 1 : 0)), dropped);
}

void from_integer(Translator& t, ptx::Type to, ptx::Type from) {
  const RealModes modes(t.opcode);
  if (from.bits <= 32 && (to == f32 || to == f64) && modes.is_plain()) {
    const Handler handlers[2][2] = {
        {lanewise<converted<float, u32>>(), lanewise<converted<float, s32>>()},
        {lanewise<converted<double, u32>>(), lanewise<converted<double, s32>>()}};
    // Generators turn a wrapped unsigned number into a fraction on purpose.
    t.finish(handlers[to.bits / 64][from.is_signed() ? 1 : 0], to, {t.extended_input(1, from)},
             from.is_signed() ? Flow::widen_signed : Flow::bits);
    return;
  }
  finish_real(t, to, from, 1, [=, format = RealFormat(to)](u64 a, u64, u64, u64) {
    a = extended_as(from, a);
    const bool is_negative = from.is_signed() && a >> 63 != 0;
    const u64 magnitude = is_negative ? 0 - a : a;
    const double value = to == f64 ? integer_as_double(magnitude, is_negative, modes.rounding)
                                   : integer_for_rounding(magnitude);
    return modes.result(format, is_negative ? -value : value);
  });
}

/// Unchanged if `how` is -1.
double rounded_to_whole(double value, int how) {
  switch (how) {
    case 0:
      return std::nearbyint(value);
    case 1:
      return std::trunc(value);
    case 2:
      return std::floor(value);
    case 3:
      return std::ceil(value);
    default:
      return value;
  }
}

int take_whole_rounding(Opcode& opcode) { return opcode.take_any({"rni", "rzi", "rmi", "rpi"}); }

void to_integer(Translator& t, ptx::Type to, ptx::Type from) {
  const int how = take_whole_rounding(t.opcode);
  const RealModes modes(t.opcode);
  const u64 of_nan = is_wide(to) || is_wide(from) ? extended_as(to, u64{1} << (to.bits - 1)) : 0;
  finish_formula(t, {to, from}, Flow::bits,
                 [=, format = RealFormat(from)](u64 a, u64, u64, u64) -> u64 {
                   const double value = rounded_to_whole(modes.operand(format, a), how);
                   if (std::isnan(value)) return of_nan;
                   if (value >= static_cast<double>(highest_of(to))) return highest_of(to);
                   if (value <= static_cast<double>(lowest_of(to))) return lowest_of(to);
                   return value < 0 ? static_cast<s64>(value) : static_cast<u64>(value);
                 });
}

/// A packed result takes its upper element from the first of two operands.
void between_reals(Translator& t, ptx::Type to, ptx::Type from) {
  const int how = take_whole_rounding(t.opcode);
  const RealModes modes(t.opcode);
  const int inputs = to.count / from.count;
  const RealFormat source(from);
  const RealFormat target(to);
  RealModes reading = modes;
  RealModes writing = modes;
  reading.flushes &= from == f32;
  writing.flushes &= to == f32;
  // These are what an H100 gives for a NaN, on which the manual is silent.
  const bool only_moves_bits =
      modes.rounding == Rounding::nearest_away || (to == f32 && from.family == ptx::Family::bfloat);
  const bool keeps_payload = only_moves_bits || from == f64;
  finish_real(t, to, from, inputs, [=](u64 a, u64 b, u64, u64) {
    const auto element = [&](u64 bits) {
      double value = rounded_to_whole(reading.operand(source, bits), how);
      if (std::isnan(value) && keeps_payload && !modes.saturates) return target.encode_nan(value);
      if (std::isnan(value) && reading.flushes) value = source.decode(source.encode(value));
      return writing.result(target, value);
    };
    if (to.count == 1) return element(a);
    return inputs == 2 ? element(a) << to.bits | element(b)
                       : element(a >> from.bits) << to.bits | element(a);
  });
}

void pack_saturated(Translator& t) {
  t.opcode.take("sat");
  const ptx::Type to = t.opcode.take_type();
  const ptx::Type from = t.opcode.take_type();
  std::vector<ptx::Type> types = {b32, from, from};
  if (to.bits < 16) types.push_back(t.opcode.take_type());
  finish_formula(t, types, Flow::bits, [=](u64 a, u64 b, u64 c, u64) {
    const auto part = [&](u64 value) { return low_bits(saturated(value, true, to), to.bits); };
    return (c << to.bits | part(a)) << to.bits | part(b);
  });
}

void translate_conversion(Translator& t) {
  if (t.opcode.take("pack")) return pack_saturated(t);
  const ptx::Type to = t.opcode.take_type();
  const ptx::Type from = t.opcode.take_type();
  if (from.is_float()) return to.is_float() ? between_reals(t, to, from) : to_integer(t, to, from);
  to.is_float() ? from_integer(t, to, from) : between_integers(t, to, from);
}

}  // namespace

void add_conversions(Families& all) { add_family(all, {"cvt"}, {translate_conversion}); }

}  // namespace ladder::cpu_device::engine
