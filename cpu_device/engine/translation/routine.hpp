/// @file
/// A function on its way from PTX to a kernel: steps over as many registers as it likes.
#pragma once

#include <map>
#include <memory>

#include "cpu_device/engine/kernel.hpp"
#include "cpu_device/ptx/debug_info.hpp"

namespace ladder::cpu_device::engine {

using Reg = u32;  ///< An index into `Routine::registers`.

struct Register {
  enum class Kind : std::uint8_t { constant, special, parameter, shared, variable };
  Kind kind = Kind::variable;
  bool is_wide = false;
  u64 value = 0;  ///< As in `FixedValue`. For a shared variable's address, a pointer to it.

  auto operator<=>(const Register&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// What the passes need to know of a step.
enum class Op : std::uint8_t {
  // These only compute their outputs.
  pure,
  move,
  invert,
  add_wide,
  scale_wide,  ///< Times `instruction.immediate`.
  widen_signed,
  widen_unsigned,
  subscript,
  multiply_real,  ///< These three may be fused.
  add_real,
  subtract_real,
  // These do more.
  effect,
  access,  ///< At its first input plus `instruction.immediate`.
  load,    ///< The same.
  call,
  label,
  branch,
  // After these, the next step does not follow.
  jump,
  indexed_jump,
  end,
};

constexpr bool is_pure(Op op) { return op < Op::effect; }
constexpr bool falls_through(Op op) { return op < Op::jump; }

struct Step {
  Op op = Op::pure;
  Instruction instruction{};
  std::vector<Reg> outputs{};
  std::vector<Reg> inputs{};
  std::vector<int> labels{};  ///< Where it may go; for a label, itself.
  const ptx::Statement* statement = nullptr;
  const ptx::Function* callee = nullptr;  ///< Null for a call through its last input.
  std::string_view symbol{};              ///< Whose address it computes.
  int scalar_bytes = 0;                   ///< Of a plain load or store of one value.
  size_t struct_alignment = 0;  ///< Of the passed or returned struct that it loads or stores.
};

struct Routine {
  std::vector<ptx::Statement> statements;
  std::vector<Step> steps;
  std::vector<Register> registers;
  int label_count = 0;

  /// The first is the local address of its frame. A struct is passed by its local address, and so
  /// is one that is returned.
  std::vector<Reg> parameters;
  std::vector<Reg> results;
  size_t frame_bytes = 0;
  std::map<Reg, const ptx::Declaration*> declared;  ///< The source's variables, by their registers.
  std::vector<std::shared_ptr<const void>> details;

  /// Registers that nothing writes are made once each.
  Reg add(Register added) {
    const auto number = static_cast<Reg>(registers.size());
    if (added.kind != Register::Kind::variable) {
      const auto [entry, is_new] = fixed_.try_emplace(added, number);
      if (!is_new) return entry->second;
    }
    registers.push_back(added);
    return number;
  }

  Reg variable(bool is_wide) { return add({.is_wide = is_wide}); }

  Reg constant(u64 value, bool is_wide) {
    return add({Register::Kind::constant, is_wide, is_wide ? value : static_cast<u32>(value)});
  }

  bool is_variable(Reg reg) const { return registers[reg].kind == Register::Kind::variable; }

  std::optional<u64> constant_in(Reg reg) const {
    const bool is_constant = registers[reg].kind == Register::Kind::constant;
    return is_constant ? std::optional(registers[reg].value) : std::nullopt;
  }

  /// Keeps an instruction's detail alive.
  template <typename Detail>
  const Detail* keep(Detail detail) {
    const auto kept = std::make_shared<const Detail>(std::move(detail));
    details.push_back(kept);
    return kept.get();
  }

 private:
  std::map<Register, Reg> fixed_;
};

}  // namespace ladder::cpu_device::engine
