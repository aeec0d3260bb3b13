/// @file
/// Two ways to make an instruction of a function that computes one lane.
///
/// `lanewise` compiles a loop for the function, and is for those that kernels spend their time in.
/// A `Formula` is called for each lane, and may capture the instruction's modifiers.
#pragma once

#include <tuple>

#include "cpu_device/engine/grid.hpp"
#include "cpu_device/engine/translation/translator.hpp"
#include "cpu_device/engine/vectorized.hpp"

namespace ladder::cpu_device::engine {

template <auto Function, typename Result, typename... Arguments, size_t... Index>
PerLane<Result> results_of(Result (* /*signature*/)(Arguments...), const Warp& warp,
                           const Instruction& instruction, std::index_sequence<Index...> /*all*/) {
  const std::tuple inputs{warp.values<Arguments>(instruction.rows[1 + Index])...};
  PerLane<Result> results;
  for (int lane = 0; lane < lane_count; ++lane)
    results[lane] = Function(std::get<Index>(inputs)[lane]...);
  return results;
}

template <typename Result, typename... Arguments>
constexpr auto indices_for(Result (* /*signature*/)(Arguments...)) {
  return std::index_sequence_for<Arguments...>();
}

/// In every lane, so the function must take any values.
template <auto Function>
auto results_of(const Warp& warp, const Instruction& instruction) {
  return results_of<Function>(Function, warp, instruction, indices_for(Function));
}

template <auto Function>
const Instruction* run_lanewise(Warp& warp, const Instruction& instruction) {
  warp.write(instruction.rows[0], results_of<Function>(warp, instruction));
  return instruction.next();
}

template <auto Function>
Handler lanewise() {
  return vectorized<run_lanewise<Function>>();
}

/// Narrow inputs come with zeros in their upper 32 bits, and missing ones are 0.
using Formula = std::function<u64(u64 a, u64 b, u64 c, u64 d)>;

Step& emit_formula(Translator& translator, Reg output, std::vector<Reg> inputs, Flow flow,
                   Formula formula);

/// The same, with operands of these types, the result's first. Signed inputs are extended to 64
/// bits.
Step& finish_formula(Translator& translator, std::vector<ptx::Type> types, Flow flow,
                     Formula formula);

constexpr u64 low_bits(u64 value, u64 count) {
  return count >= 64 ? value : value & ((u64{1} << count) - 1);
}

constexpr s64 sign_extended(u64 value, u64 count) {
  return static_cast<s64>(value << (64 - count)) >> (64 - count);
}

constexpr u64 extended_as(ptx::Type type, u64 value) {
  const int bits = type.bits * type.count;
  return type.is_signed() ? sign_extended(value, bits) : low_bits(value, bits);
}

constexpr u32 truth(bool holds) { return holds ? ~0U : 0; }

template <typename To, typename From>
To converted(From value) {
  return static_cast<To>(value);
}

template <typename Value>
Value plus(Value a, Value b) {
  return a + b;
}

template <typename Value>
Value minus(Value a, Value b) {
  return a - b;
}

template <typename Value>
Value times(Value a, Value b) {
  return a * b;
}

template <typename Value>
Value inverted(Value a) {
  return ~a;
}

}  // namespace ladder::cpu_device::engine

/// The handler of a function template, for the width of an integer type, or for its sign too.
#define LADDER_BY_WIDTH(function, type) \
  (is_wide(type) ? lanewise<function<u64>>() : lanewise<function<u32>>())
#define LADDER_BY_INTEGER(function, type)                                                       \
  ((type).is_signed() ? (is_wide(type) ? lanewise<function<s64>>() : lanewise<function<s32>>()) \
                      : LADDER_BY_WIDTH(function, type))
