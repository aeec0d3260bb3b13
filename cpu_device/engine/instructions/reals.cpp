// Floating-point arithmetic. Approximations such as `ex2.approx` are computed in full, so they may
// differ from a GPU's in their last bits.
#include "cpu_device/engine/instructions/reals.hpp"

#include <algorithm>
#include <cfenv>

#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/steps.hpp"

namespace ladder::cpu_device::engine {
namespace {

using Operands = std::array<u64, 4>;

struct RealFormula {
  ptx::Type result;
  ptx::Type operand;
  RealFormat result_format{result};
  RealFormat operand_format{operand};
  Formula formula{};
};

/// 0 if every element is finite, 2 if one is a NaN, and otherwise 1.
int badness(ptx::Type type, const RealFormat& format, u64 bits) {
  int worst = 0;
  for (int i = 0; i < type.count && type.is_float(); ++i) {
    const double value = format.decode(bits >> i * type.bits);
    worst = std::max(worst, std::isnan(value) ? 2 : std::isinf(value) ? 1 : 0);
  }
  return worst;
}

void review_result(Warp& warp, const Instruction& instruction, int lane, const RealFormula& real,
                   const Operands& operands, u64 result) {
  Mark& mark = warp.marks[instruction.rows[0]];
  const int outcome = badness(real.result, real.result_format, result);
  if (outcome == 0 && mark.kind == MarkKind::non_finite) mark.lanes &= ~lane_bit(lane);
  const bool is_marked = (mark.lanes & lane_bit(lane)) != 0;
  if (is_marked && outcome == 2 && mark.kind == MarkKind::non_finite) {
    u64& story = warp.evidence[mark.origin][lane].second;
    if (story == infinite) story = became_nan;
  }
  if (outcome == 0 || is_marked) return;
  for (int i = 0; i < instruction.inputs; ++i) {
    if (badness(real.operand, real.operand_format, operands[i]) >= outcome) return;
  }
  const bool is_half = real.result == real.operand && real.result.family == ptx::Family::ieee &&
                       real.result.bits == 16 && instruction.flops > 0 && outcome == 1;
  add_mark(warp, instruction, lane, is_half ? MarkKind::half_overflow : MarkKind::non_finite,
           {static_cast<u64>(real.result.bits), outcome == 2 ? began_as_nan : infinite});
}

Operands operands_of(const Warp& warp, const Instruction& instruction, int lane) {
  Operands operands{};
  for (int i = 0; i < instruction.inputs; ++i) operands[i] = warp.input(instruction, i, lane);
  return operands;
}

const Instruction* run_real_formula(Warp& warp, const Instruction& instruction) {
  const auto& real = instruction.as<RealFormula>();
  for_each_lane(warp.active, [&](int lane) {
    const Operands in = operands_of(warp, instruction, lane);
    const u64 result = real.formula(in[0], in[1], in[2], in[3]);
    review_result(warp, instruction, lane, real, in, result);
    warp.output(instruction, 0, lane, result);
  });
  return instruction.next();
}

/// A GPU's double keeps the payload of a NaN that it is given. Processors differ in which.
double with_gpu_nan(double result, std::initializer_list<double> by_priority) {
  constexpr u64 quiet = u64{1} << 51;
  if (!std::isnan(result)) return result;
  for (const double operand : by_priority) {
    if (std::isnan(operand)) return std::bit_cast<double>(std::bit_cast<u64>(operand) | quiet);
  }
  return std::bit_cast<double>(u64{0xfff8} << 48);
}

template <typename Real>
[[gnu::noinline]] void review_results(Warp& warp, const Instruction& instruction,
                                      PerLane<Real>& results) {
  constexpr ptx::Type type{ptx::Family::ieee, sizeof(Real) * 8};
  static const RealFormula real{type, type};
  for_each_lane(warp.active, [&](int lane) {
    const Operands in = operands_of(warp, instruction, lane);
    const auto operand = [&](int i) { return real.operand_format.decode(in[i]); };
    const u64 bits = real.result_format.encode(
        with_gpu_nan(results[lane], {operand(1), operand(2), operand(0)}));
    std::memcpy(&results[lane], &bits, sizeof(Real));
    review_result(warp, instruction, lane, real, in, bits);
  });
}

template <auto Function>
const Instruction* run_real(Warp& warp, const Instruction& instruction) {
  auto results = results_of<Function>(warp, instruction);
  using Real = typename decltype(results)::value_type;
  using Bits = std::conditional_t<sizeof(Real) == 4, u32, u64>;
  constexpr auto exponent = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
  constexpr auto exponent_unit = std::bit_cast<Bits>(std::numeric_limits<Real>::min());
  Bits carries = 0;  // Only the exponent of an infinity or a NaN carries into the sign.
  for (const Real result : results)
    carries |= (std::bit_cast<Bits>(result) & exponent) + exponent_unit;
  if (carries > exponent || (warp.marks[instruction.rows[0]].lanes & warp.active) != 0) [[unlikely]]
    review_results(warp, instruction, results);
  warp.write(instruction.rows[0], results);
  return instruction.next();
}

template <auto Single, auto Double>
Handler by_precision(bool is_double) {
  return is_double ? vectorized<run_real<Double>>() : vectorized<run_real<Single>>();
}

template <typename Real>
Real quotient(Real a, Real b) {
  return a / b;
}

template <typename Real>
Real root(Real a) {
  return std::sqrt(a);
}

template <typename Real, int ProductSign = 1, int AddendSign = 1>
Real fused(Real a, Real b, Real c) {
  return std::fma(ProductSign > 0 ? a : -a, b, AddendSign > 0 ? c : -c);
}

using Compute = std::function<double(double a, double b, double c)>;

/// `compute` must be exact, or close enough for rounding its result to be.
Step& finish_elements(Translator& t, ptx::Type type, const RealModes& modes, int inputs,
                      const Compute& compute) {
  return finish_real(
      t, type, type, inputs, [=, format = RealFormat(type)](u64 a, u64 b, u64 c, u64) {
        u64 result = 0;
        for (int shift = 0; shift < type.bits * type.count; shift += type.bits) {
          const double x = modes.operand(format, a >> shift);
          const double y = modes.operand(format, b >> shift);
          const double z = modes.operand(format, c >> shift);
          result |= modes.result(format, with_gpu_nan(compute(x, y, z), {y, z, x})) << shift;
        }
        return result;
      });
}

/// No wider format helps a double, so the processor rounds it.
Compute rounded_by_processor(const Compute& compute, Rounding rounding) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  return [compute, mode = modes[static_cast<int>(rounding)]](double a, double b, double c) {
    std::fesetround(mode);
    const double result = compute(a, b, c);
    std::fesetround(FE_TONEAREST);
    return result;
  };
}

struct Operation {
  int inputs;
  std::uint8_t flops;
  Handler (*handler)(bool is_double);
  Op op;  ///< If it may be fused.
  double (*of_doubles)(double, double, double);
  /// For a sum, its two terms, which are exact if the operands are narrower than doubles.
  std::pair<double, double> (*terms)(double, double, double) = nullptr;
};

const Operation& operation_named(std::string_view name) {
  static const std::map<std::string_view, Operation> operations = {
      {"add",
       {2, 1, by_precision<plus<float>, plus<double>>, Op::add_real,
        [](double a, double b, double) { return a + b; },
        [](double a, double b, double) { return std::pair(a, b); }}},
      {"sub",
       {2, 1, by_precision<minus<float>, minus<double>>, Op::subtract_real,
        [](double a, double b, double) { return a - b; },
        [](double a, double b, double) { return std::pair(a, -b); }}},
      {"mul",
       {2, 1, by_precision<times<float>, times<double>>, Op::multiply_real,
        [](double a, double b, double) { return a * b; }}},
      {"fma",
       {3, 2, by_precision<fused<float>, fused<double>>, Op::pure, fused<double>,
        [](double a, double b, double c) { return std::pair(a * b, c); }}},
      {"div",
       {2, 1, by_precision<quotient<float>, quotient<double>>, Op::pure,
        [](double a, double b, double) { return a / b; }}},
      {"rcp", {1, 1, nullptr, Op::pure, [](double a, double, double) { return 1 / a; }}},
      {"sqrt",
       {1, 0, by_precision<root<float>, root<double>>, Op::pure,
        [](double a, double, double) { return std::sqrt(a); }}},
      {"rsqrt",
       {1, 0, nullptr, Op::pure, [](double a, double, double) { return 1 / std::sqrt(a); }}},
      {"ex2", {1, 0, nullptr, Op::pure, [](double a, double, double) { return std::exp2(a); }}},
      {"lg2", {1, 0, nullptr, Op::pure, [](double a, double, double) { return std::log2(a); }}},
      {"sin", {1, 0, nullptr, Op::pure, [](double a, double, double) { return std::sin(a); }}},
      {"cos", {1, 0, nullptr, Op::pure, [](double a, double, double) { return std::cos(a); }}},
      {"tanh", {1, 0, nullptr, Op::pure, [](double a, double, double) { return std::tanh(a); }}}};
  return operations.at(name == "mad" ? "fma" : name);
}

/// `div.approx` multiplies by a reciprocal, which it flushes to zero.
double approximate_quotient(double a, double b, double /*unused*/) {
  return std::abs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b;
}

void translate_operation(Translator& t) {
  const Operation& operation = operation_named(t.opcode.name);
  const bool is_rough_division =
      t.opcode.take_any({"approx", "full"}) == 0 && t.opcode.name == "div";
  const RealModes modes(t.opcode);
  const ptx::Type type = t.opcode.take_type();
  Step* step = nullptr;
  if (type.bits >= 32 && modes.is_plain() && operation.handler != nullptr && !is_rough_division) {
    std::vector<Reg> inputs;
    for (int i = 1; i <= operation.inputs; ++i) inputs.push_back(t.input(i, type));
    step = &t.finish(operation.handler(is_wide(type)), type, inputs, Flow::real,
                     modes.names_rounding ? Op::pure : operation.op);
  } else {
    Compute compute = is_rough_division ? approximate_quotient : operation.of_doubles;
    if (is_wide(type) && modes.rounding != Rounding::nearest) {
      compute = rounded_by_processor(compute, modes.rounding);
    } else if (!is_wide(type) && operation.terms != nullptr) {
      compute = [terms = operation.terms, rounding = modes.rounding](double a, double b, double c) {
        const auto [first, second] = terms(a, b, c);
        return sum_for_rounding(first, second, rounding);
      };
    }
    step = &finish_elements(t, type, modes, operation.inputs, compute);
  }
  step->instruction.flops = operation.flops * type.count;
}

void translate_real_extreme(Translator& t) {
  const bool is_least = t.opcode.name == "min";
  const bool keeps_nan = t.opcode.take("NaN");
  const bool by_magnitude = t.opcode.take("xorsign") && t.opcode.take("abs");
  const RealModes modes(t.opcode);
  finish_elements(t, t.opcode.take_type(), modes, 2, [=](double a, double b, double) {
    const double sign = std::signbit(a) != std::signbit(b) ? -1 : 1;
    if (by_magnitude) a = std::abs(a), b = std::abs(b);
    double result = (a < b || (a == b && std::signbit(a))) == is_least ? a : b;
    if (std::isnan(a) || std::isnan(b)) result = std::isnan(a) == keeps_nan ? a : b;
    return by_magnitude ? result * sign : result;
  });
}

void translate_real_sign(Translator& t) {
  const RealModes modes(t.opcode);
  const bool negates = t.opcode.name == "neg";
  finish_elements(t, t.opcode.take_type(), modes, 1,
                  [=](double a, double, double) { return negates ? -a : std::abs(a); });
}

void translate_copysign(Translator& t) {
  const ptx::Type type = t.opcode.take_type();
  finish_real(t, type, type, 2, [sign = RealFormat(type).sign_bit()](u64 a, u64 b, u64, u64) {
    return (a & sign) | (b & ~sign);
  });
}

}  // namespace

RealModes::RealModes(Opcode& opcode)
    : flushes(opcode.take("ftz")),
      saturates(opcode.take("sat")),
      is_rectified(opcode.take("relu")),
      stays_finite(opcode.take("satfinite")) {
  const int named = opcode.take_any({"rn", "rz", "rm", "rp", "rna"});
  names_rounding = named >= 0;
  if (names_rounding) rounding = static_cast<Rounding>(named);
}

u64 RealModes::result(const RealFormat& format, double value) const {
  if (saturates) value = value > 0 ? std::min(value, 1.0) : 0;
  if (is_rectified && value <= 0) value = 0;
  if (stays_finite) value = std::clamp(value, -format.largest(), format.largest());
  const u64 bits = format.encode(value, rounding);
  return flushes ? format.encode(format.flushed(format.decode(bits))) : bits;
}

Step& finish_real(Translator& translator, ptx::Type result, ptx::Type operand, int inputs,
                  Formula formula) {
  std::vector<Reg> registers;
  for (int i = 1; i <= inputs; ++i) registers.push_back(translator.input(i, operand));
  Step& step = translator.finish(run_real_formula, result, registers, Flow::real);
  RealFormula real{result, operand};
  real.formula = std::move(formula);
  step.instruction.detail = translator.routine.keep(real);
  return step;
}

void make_fused_product(Step& step, bool is_double, bool negates_product, bool negates_addend) {
  step.op = Op::pure;
  step.instruction.flops = 2;
  step.instruction.run = by_precision<fused<float>, fused<double>>(is_double);
  if (negates_product)
    step.instruction.run = by_precision<fused<float, -1, 1>, fused<double, -1, 1>>(is_double);
  if (negates_addend)
    step.instruction.run = by_precision<fused<float, 1, -1>, fused<double, 1, -1>>(is_double);
}

void add_reals(Families& all) {
  constexpr auto reals = Family::Types::reals;
  add_family(all,
             {"add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin",
              "cos", "tanh"},
             {translate_operation, reals});
  add_family(all, {"min", "max"}, {translate_real_extreme, reals});
  add_family(all, {"abs", "neg"}, {translate_real_sign, reals});
  add_family(all, {"copysign"}, {translate_copysign});
}

}  // namespace ladder::cpu_device::engine
