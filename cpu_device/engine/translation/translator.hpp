/// @file
/// What the families of instructions use to turn one statement into steps.
#pragma once

#include <unordered_map>

#include <set>
#include "cpu_device/engine/observer.hpp"
#include "cpu_device/engine/program.hpp"
#include "cpu_device/engine/translation/opcode.hpp"
#include "cpu_device/engine/translation/routine.hpp"

namespace ladder::cpu_device::engine {

constexpr ptx::Type b32{ptx::Family::bits, 32};
constexpr ptx::Type b64{ptx::Family::bits, 64};
constexpr ptx::Type predicate{ptx::Family::pred, 32};

constexpr bool is_wide(ptx::Type type) { return type.bits == 64; }

/// What a name in a function stands for.
struct Symbol {
  enum class Kind : std::uint8_t {
    reg,
    scalar_parameter,  ///< Kept in `reg`.
    local,             ///< At the local address in `reg`, plus `offset`.
    kernel_parameter,  ///< At `offset` among them.
    variable,          ///< Shared, global or constant.
    label,             ///< `offset` is its number.
    targets,
  };
  Kind kind = Kind::reg;
  Reg reg = 0;
  u64 offset = 0;
  const ptx::Variable* variable = nullptr;
  const ptx::Statement* statement = nullptr;
};

/// A generic address.
struct Place {
  Reg base;
  s64 offset;
};

class Translator {
 public:
  Translator(Program& owner, const ptx::Function& function);
  Routine run();

  // Whatever does not fit the statement throws `Untranslatable`.

  size_t operand_count() const { return statement_->operands.size(); }
  const ptx::Operand& operand(size_t number) const;

  /// The parts of a list, or else the operand alone.
  std::span<const ptx::Operand> parts(size_t number) const;

  /// A register as wide as the type is.
  Reg input(const ptx::Operand& source, ptx::Type type);
  Reg input(size_t number, ptx::Type type) { return input(operand(number), type); }

  /// The same, with the upper bits of a narrow integer made proper.
  Reg extended(Reg reg, ptx::Type type);
  Reg extended_input(size_t number, ptx::Type type) { return extended(input(number, type), type); }

  /// What is written to it must be extended to 32 bits if the target is wider than the type.
  Reg output(const ptx::Operand& target, ptx::Type type);
  Reg output(size_t number, ptx::Type type) { return output(operand(number), type); }

  Place place(const ptx::Operand& address, ptx::Space space);
  const Symbol* find(std::string_view name);
  int label(const ptx::Operand& name);
  int end_label() const { return end_label_; }

  Step& emit(Step step);
  Step& emit(Op op, Handler handler, std::vector<Reg> outputs, std::vector<Reg> inputs, Flow flow);

  /// Into a new register.
  Reg compute(Handler handler, bool is_wide, std::vector<Reg> inputs, Flow flow, Op op = Op::pure);

  /// Into the first operand.
  Step& finish(Handler handler, ptx::Type type, std::vector<Reg> inputs, Flow flow,
               Op op = Op::pure);

  void move(Reg to, Reg from);
  Reg resized(Reg reg, bool to_wide, bool is_signed = false);
  Reg sum(Reg wide, u64 added);
  Reg constant(u64 value, bool wide = false) { return routine.constant(value, wide); }

  /// The local address at which a callee's frame starts.
  Reg frame_of_callee();

  /// The register that holds the carry flag.
  Reg carry();

  bool is_checked() const { return is_checked_; }

  Program& program;
  Routine routine;
  Opcode opcode{""};

 private:
  using Scope = std::unordered_map<std::string_view, Symbol>;

  void bind_parameters();
  void open_scope(size_t first_statement);
  void declare(const ptx::Variable& variable);
  u64 reserve(const ptx::Variable& variable);
  void translate_instruction();
  Reg named_value(const ptx::Operand& name, bool wide);
  Reg address_of(const Symbol& symbol);
  Reg spill(const Symbol& parameter);

  // These tie the code to the variables of its source.
  const std::vector<ptx::Local>& locals() const;
  void refresh_frame(const Symbol& frame);
  void name_registers();
  void place_breakpoint();
  void show_at(Step& breakpoint, VisibleVariables& visible, const ptx::Declaration& declared,
               const ptx::Home& home);

  const ptx::Function& function_;
  const ptx::Statement* statement_ = nullptr;
  std::vector<Scope> scopes_;
  std::vector<size_t> frame_marks_;  ///< For each scope, the bytes in use when it opened.
  size_t frame_in_use_ = 0;
  std::vector<Step> widenings_;  ///< Of the statement's outputs.
  std::optional<Reg> carry_;
  std::optional<Reg> callee_frame_;
  int end_label_ = 0;
  bool is_checked_ = false;
  std::set<const ptx::InlinedCall*> has_breakpoint_;  ///< Null is the function's own code.
};

}  // namespace ladder::cpu_device::engine
