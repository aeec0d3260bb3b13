// The walk over a function's statements, with its scopes and its frame.
#include "cpu_device/engine/translation/translator.hpp"

#include <algorithm>
#include <charconv>

#include "cpu_device/engine/instructions/families.hpp"
#include "cpu_device/engine/instructions/steps.hpp"
#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {
namespace {

using Kind = ptx::Statement::Kind;

constexpr size_t frame_alignment = 16;

Step label_step(int label) { return {.op = Op::label, .labels = {label}}; }

const Families& all_families() {
  static const Families families = [] {
    Families all;
    for (const auto add : {add_arithmetic, add_bit_operations, add_comparisons, add_conversions,
                           add_reals, add_moves, add_memory, add_atomics, add_asynchronous,
                           add_control, add_collectives, add_matrices, add_textures}) {
      add(all);
    }
    return all;
  }();
  return families;
}

}  // namespace

Routine translate(Program& program, const ptx::Function& function) {
  return Translator(program, function).run();
}

Translator::Translator(Program& owner, const ptx::Function& function)
    : program(owner), function_(function) {
  routine.statements = ptx::read_body(function.body);
}

Routine Translator::run() {
  emit(label_step(routine.label_count++));
  end_label_ = routine.label_count++;
  open_scope(0);
  bind_parameters();
  for (size_t at = 0; at < routine.statements.size(); ++at) {
    statement_ = &routine.statements[at];
    is_checked_ = program.is_checked(statement_->location.file);
    for (const ptx::Variable& variable : statement_->variables) declare(variable);
    if (statement_->kind == Kind::instruction) translate_instruction();
    if (statement_->kind == Kind::label)
      emit(label_step(static_cast<int>(find(statement_->name)->offset)));
    if (statement_->kind == Kind::open_scope) open_scope(at + 1);
    if (statement_->kind == Kind::close_scope && scopes_.size() > 1) {
      scopes_.pop_back();
      frame_in_use_ = frame_marks_.back();
      frame_marks_.pop_back();
    }
  }
  name_registers();
  emit(label_step(end_label_));
  emit({.op = Op::end, .inputs = routine.results});

  routine.frame_bytes = round_up(routine.frame_bytes, frame_alignment);
  if (callee_frame_) {
    move(*callee_frame_, sum(routine.parameters[0], routine.frame_bytes));
    std::rotate(routine.steps.begin() + 1, routine.steps.end() - 2, routine.steps.end());
  }
  return std::move(routine);
}

void Translator::bind_parameters() {
  routine.parameters = {routine.variable(true)};
  const auto bind = [&](const ptx::Variable& one, std::vector<Reg>& scalars) {
    const Reg reg = routine.variable(one.is_array || is_wide(one.type));
    (one.is_array ? routine.parameters : scalars).push_back(reg);
    Symbol::Kind kind = one.is_array ? Symbol::Kind::local : Symbol::Kind::scalar_parameter;
    if (one.space == ptx::Space::reg) kind = Symbol::Kind::reg;
    scopes_[0][one.name] = {kind, reg, 0, &one};
  };
  const std::vector<size_t> offsets = parameter_offsets_of(function_);
  for (size_t i = 0; i < function_.parameters.size(); ++i) {
    const ptx::Variable& one = function_.parameters[i];
    if (function_.is_kernel)
      scopes_[0][one.name] = {Symbol::Kind::kernel_parameter, 0, offsets[i], &one};
    if (!function_.is_kernel) bind(one, routine.parameters);
  }
  for (const ptx::Variable& one : function_.results) bind(one, routine.results);
}

/// A label may be used before it is defined.
void Translator::open_scope(size_t first_statement) {
  Scope& scope = scopes_.emplace_back();
  frame_marks_.push_back(frame_in_use_);
  int depth = 0;
  for (size_t at = first_statement; at < routine.statements.size() && depth >= 0; ++at) {
    const ptx::Statement& one = routine.statements[at];
    depth += one.kind == Kind::open_scope ? 1 : one.kind == Kind::close_scope ? -1 : 0;
    if (depth != 0) continue;
    if (one.kind == Kind::label)
      scope[one.name] = {Symbol::Kind::label, 0, static_cast<u64>(routine.label_count++)};
    if (one.kind == Kind::targets)
      scope[one.name] = {.kind = Symbol::Kind::targets, .statement = &one};
  }
}

u64 Translator::reserve(const ptx::Variable& variable) {
  const size_t offset = round_up(frame_in_use_, std::max<size_t>(variable.alignment, 4));
  frame_in_use_ = offset + round_up(variable.bytes, 8);
  routine.frame_bytes = std::max(routine.frame_bytes, frame_in_use_);
  return offset;
}

void Translator::declare(const ptx::Variable& variable) {
  Symbol symbol{.kind = Symbol::Kind::variable, .variable = &variable};
  if (variable.space == ptx::Space::local ||
      (variable.space == ptx::Space::param && variable.is_array)) {
    symbol = {Symbol::Kind::local, routine.parameters[0], reserve(variable), &variable};
    if (variable.space == ptx::Space::local) refresh_frame(symbol);
  } else if (variable.space == ptx::Space::reg || variable.space == ptx::Space::param) {
    symbol.kind =
        variable.space == ptx::Space::reg ? Symbol::Kind::reg : Symbol::Kind::scalar_parameter;
    symbol.reg = routine.variable(is_wide(variable.type));
  }
  scopes_.back()[variable.name] = symbol;
}

/// One of `%r<5>` gets its register when it is first named.
const Symbol* Translator::find(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  int number = 0;
  std::from_chars(name.begin() + stem.size(), name.end(), number);
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->find(name); found != scope->end()) return &found->second;
    const auto series = scope->find(stem);
    const ptx::Variable* declared = series == scope->end() ? nullptr : series->second.variable;
    if (declared != nullptr && number < declared->numbered)
      return &((*scope)[name] = {Symbol::Kind::reg, routine.variable(is_wide(declared->type)), 0,
                                 declared});
  }
  const auto variable = program.module.variables.find(name);
  if (variable == program.module.variables.end()) return nullptr;
  return &(scopes_[0][name] = {.kind = Symbol::Kind::variable, .variable = &variable->second});
}

void Translator::translate_instruction() {
  if (is_checked_) place_breakpoint();
  const int skip =
      statement_->guard && !statement_->name.starts_with("bra") ? routine.label_count++ : -1;
  size_t first_step = routine.steps.size();
  try {
    opcode = Opcode(statement_->name);
    if (statement_->guard) {
      Step branch =
          branch_step(input(*statement_->guard, predicate), skip < 0 ? label(operand(0)) : skip);
      if (skip >= 0) negate_branch(branch);
      emit(branch);
      if (skip < 0) return;
      first_step = routine.steps.size();
    }
    const auto [first, end] = all_families().equal_range(opcode.name);
    const auto family =
        std::find_if(first, end, [&](const auto& entry) { return entry.second.accepts(opcode); });
    if (family == end) throw Untranslatable();
    family->second.translate(*this);
    if (!opcode.is_used_up()) throw Untranslatable();
    for (const Step& widening : widenings_) emit(widening);
  } catch (const Untranslatable&) {
    routine.steps.resize(first_step);
    emit(refusal_step(routine, "the PTX instruction " + std::string(statement_->name)));
  }
  widenings_.clear();
  if (skip >= 0) emit(label_step(skip));
}

Step& Translator::emit(Step step) {
  step.statement = statement_;
  step.instruction.is_checked = is_checked_;
  return routine.steps.emplace_back(std::move(step));
}

Step& Translator::emit(Op op, Handler handler, std::vector<Reg> outputs, std::vector<Reg> inputs,
                       Flow flow) {
  const bool has_literal = std::any_of(
      inputs.begin(), inputs.end(), [&](Reg reg) { return routine.constant_in(reg).has_value(); });
  return emit({op,
               {.run = handler, .flow = flow, .has_literal = has_literal},
               std::move(outputs),
               std::move(inputs)});
}

Reg Translator::compute(Handler handler, bool is_wide, std::vector<Reg> inputs, Flow flow, Op op) {
  return emit(op, handler, {routine.variable(is_wide)}, std::move(inputs), flow).outputs[0];
}

Step& Translator::finish(Handler handler, ptx::Type type, std::vector<Reg> inputs, Flow flow,
                         Op op) {
  return emit(op, handler, {output(0, type)}, std::move(inputs), flow);
}

void Translator::move(Reg to, Reg from) { emit(move_step(routine, to, from)); }

Reg Translator::frame_of_callee() {
  if (!callee_frame_) callee_frame_ = routine.variable(true);
  return *callee_frame_;
}

Reg Translator::carry() {
  if (!carry_) carry_ = routine.variable(false);
  return *carry_;
}

}  // namespace ladder::cpu_device::engine
