// Comparisons and selections.
#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/reals.hpp"

namespace ladder::cpu_device::engine {
namespace {

// A comparison is the set of outcomes for which it holds.
constexpr int less = 1;
constexpr int equal = 2;
constexpr int greater = 4;
constexpr int unordered = 8;

int take_comparison(Opcode& opcode, ptx::Type type) {
  const int as_unsigned = opcode.take_any({"lo", "ls", "hi", "hs"});
  if (as_unsigned >= 0)
    return (as_unsigned < 2 ? less : greater) | (as_unsigned % 2 == 1 ? equal : 0);
  const int outcomes = 1 + opcode.take_one({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                                            "equ", "leu", "gtu", "neu", "geu"});
  if (!type.is_float() && outcomes >= (less | equal | greater)) throw Untranslatable();
  return outcomes;
}

template <int Outcomes, typename Value>
u32 compared(Value a, Value b) {
  if constexpr ((Outcomes & unordered) != 0) return ~compared<15 - Outcomes>(a, b);
  if constexpr (Outcomes == less) return truth(a < b);
  if constexpr (Outcomes == equal) return truth(a == b);
  return truth(a <= b);
}

/// The other comparisons are these with their operands swapped. Null for those that are not.
template <typename Value>
Handler comparison_of(int outcomes) {
  if (std::is_integral_v<Value> && outcomes == (less | greater)) outcomes |= unordered;
  switch (outcomes) {
    case less:
      return lanewise<compared<less, Value>>();
    case equal:
      return lanewise<compared<equal, Value>>();
    case less | equal:
      return lanewise<compared<less | equal, Value>>();
    case 15 - equal:
      return lanewise<compared<15 - equal, Value>>();
    default:
      return nullptr;
  }
}

Handler fast_comparison(ptx::Type type, int outcomes) {
  if (type.is_float() && type.bits < 32) return nullptr;
  if (type.is_float())
    return is_wide(type) ? comparison_of<double>(outcomes) : comparison_of<float>(outcomes);
  if (type.is_signed())
    return is_wide(type) ? comparison_of<s64>(outcomes) : comparison_of<s32>(outcomes);
  return is_wide(type) ? comparison_of<u64>(outcomes) : comparison_of<u32>(outcomes);
}

/// Compares the second and third operands. Gives a predicate for each element of the type.
std::vector<Reg> compare_operands(Translator& t, ptx::Type type) {
  const int outcomes = take_comparison(t.opcode, type);
  const RealModes modes(t.opcode);
  const Reg a = t.extended_input(1, type);
  const Reg b = t.extended_input(2, type);
  const bool swaps = (outcomes & (less | greater)) == greater;
  const Handler fast = fast_comparison(type, swaps ? outcomes ^ (less | greater) : outcomes);
  if (fast != nullptr && !modes.flushes)
    return {t.compute(fast, false, {swaps ? b : a, swaps ? a : b}, Flow::compare)};

  std::vector<Reg> results;
  for (int shift = 0; shift < type.bits * type.count; shift += type.bits) {
    results.push_back(t.routine.variable(false));
    emit_formula(t, results.back(), {a, b}, Flow::compare,
                 [=, format = RealFormat(type)](u64 left, u64 right, u64, u64) {
                   const double x = modes.operand(format, left >> shift);
                   const double y = modes.operand(format, right >> shift);
                   return truth((outcomes & (x < y    ? less
                                             : x == y ? equal
                                             : x > y  ? greater
                                                      : unordered)) != 0);
                 });
  }
  return results;
}

/// With the fourth operand, if the instruction has `.and`, `.or` or `.xor`.
void combine_with_predicate(Translator& t, std::vector<Reg>& results) {
  const int how = t.opcode.take_any({"and", "or", "xor"});
  if (how < 0) return;
  const Reg other = t.input(3, predicate);
  for (Reg& result : results) {
    result = emit_formula(t, t.routine.variable(false), {result, other}, Flow::none,
                          [=](u64 a, u64 b, u64, u64) {
                            return how == 0 ? a & b : how == 1 ? a | b : a ^ b;
                          })
                 .outputs[0];
  }
}

void translate_set_predicate(Translator& t) {
  std::vector<Reg> results = compare_operands(t, t.opcode.take_type());
  if (results.size() < t.parts(0).size())
    results.push_back(
        t.compute(lanewise<inverted<u32>>(), false, {results[0]}, Flow::copy, Op::invert));
  combine_with_predicate(t, results);
  if (results.size() != t.parts(0).size()) throw Untranslatable();
  for (size_t i = 0; i < results.size(); ++i)
    t.move(t.output(t.parts(0)[i], predicate), results[i]);
}

void translate_set(Translator& t) {
  const ptx::Type to = t.opcode.take_type();
  std::vector<Reg> results = compare_operands(t, t.opcode.take_type());
  combine_with_predicate(t, results);
  const bool is_pair = results.size() == 2;
  const u64 yes = to.is_float() ? RealFormat(to).encode(1) : is_pair ? 0xffff : ~0U;
  emit_formula(t, t.output(0, to), results, Flow::compare,
               [=](u64 low, u64 high, u64, u64) { return (low & yes) | (high & yes) << 16; });
}

template <typename Value>
Value selected(Value a, Value b, s32 takes_first) {
  const auto mask = static_cast<Value>(s64{takes_first});
  return (a & mask) | (b & ~mask);
}

void translate_select(Translator& t) {
  const ptx::Type type = t.opcode.take_type();
  Reg condition = 0;
  if (t.opcode.name == "slct") {
    const ptx::Type tested = t.opcode.take_type();
    condition = t.compute(fast_comparison(tested, less | equal), false,
                          {t.constant(0), t.input(3, tested)}, Flow::compare);
  } else {
    condition = t.input(3, predicate);
  }
  t.finish(LADDER_BY_WIDTH(selected, type), type, {t.input(1, type), t.input(2, type), condition},
           Flow::select);
}

void translate_test(Translator& t) {
  const int question =
      t.opcode.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const ptx::Type type = t.opcode.take_type();
  finish_formula(t, {predicate, type}, Flow::compare,
                 [=, format = RealFormat(type)](u64 a, u64, u64, u64) {
                   const double value = format.decode(a);
                   const bool is_subnormal = std::isfinite(value) && format.flushed(value) != value;
                   const bool answers[] = {std::isfinite(value),
                                           std::isinf(value),
                                           !std::isnan(value),
                                           std::isnan(value),
                                           std::isfinite(value) && !is_subnormal,
                                           is_subnormal};
                   return truth(answers[question]);
                 });
}

}  // namespace

void add_comparisons(Families& all) {
  add_family(all, {"setp"}, {translate_set_predicate});
  add_family(all, {"set"}, {translate_set});
  add_family(all, {"selp", "slct"}, {translate_select});
  add_family(all, {"testp"}, {translate_test});
}

}  // namespace ladder::cpu_device::engine
