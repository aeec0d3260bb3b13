// From a statement's operands to registers.
#include "cpu_device/engine/instructions/lanewise.hpp"
#include "cpu_device/engine/instructions/steps.hpp"
#include "cpu_device/engine/special_registers.hpp"

namespace ladder::cpu_device::engine {
namespace {

using OperandKind = ptx::Operand::Kind;

Step widening_step(Reg to, Reg from, bool is_signed) {
  if (is_signed)
    return {Op::widen_signed,
            {.run = lanewise<converted<s64, s32>>(), .flow = Flow::widen_signed},
            {to},
            {from}};
  return {Op::widen_unsigned,
          {.run = lanewise<converted<u64, u32>>(), .flow = Flow::widen_unsigned},
          {to},
          {from}};
}

template <typename Narrow>
u32 extended_from(u32 value) {
  return static_cast<Narrow>(value);
}

}  // namespace

const ptx::Operand& Translator::operand(size_t number) const {
  if (number >= operand_count()) throw Untranslatable();
  return statement_->operands[number];
}

std::span<const ptx::Operand> Translator::parts(size_t number) const {
  const ptx::Operand& whole = operand(number);
  return whole.kind == OperandKind::list ? std::span(whole.parts) : std::span(&whole, 1);
}

Reg Translator::resized(Reg reg, bool to_wide, bool is_signed) {
  if (routine.registers[reg].is_wide == to_wide) return reg;
  if (!to_wide) return compute(lanewise<converted<u32, u64>>(), false, {reg}, Flow::bits);
  return emit(widening_step(routine.variable(true), reg, is_signed)).outputs[0];
}

Reg Translator::extended(Reg reg, ptx::Type type) {
  if (type.bits * type.count >= 32 || !type.is_integer()) return reg;
  const Handler handlers[2][2] = {
      {lanewise<extended_from<std::uint8_t>>(), lanewise<extended_from<std::int8_t>>()},
      {lanewise<extended_from<std::uint16_t>>(), lanewise<extended_from<std::int16_t>>()}};
  return compute(handlers[type.bits / 16][type.is_signed() ? 1 : 0], false, {reg}, Flow::bits);
}

Reg Translator::sum(Reg wide, u64 added) {
  return compute(lanewise<plus<u64>>(), true, {wide, constant(added, true)}, Flow::sum,
                 Op::add_wide);
}

/// A parameter whose address is taken gets a copy in local memory.
Reg Translator::spill(const Symbol& parameter) {
  const Reg address = sum(routine.parameters[0], reserve(*parameter.variable));
  for (size_t& mark : frame_marks_) mark = frame_in_use_;
  if (parameter.kind == Symbol::Kind::scalar_parameter) {
    emit(store_step(routine, address, local_window, parameter.reg));
    return address;
  }
  for (size_t at = 0; at < parameter.variable->bytes; at += sizeof(u32)) {
    const Reg word = routine.add({Register::Kind::parameter, false, parameter.offset + at});
    emit(store_step(routine, address, local_window + at, word));
  }
  return address;
}

/// In the symbol's own space.
Reg Translator::address_of(const Symbol& symbol) {
  if (symbol.variable == nullptr) throw Untranslatable();
  if (symbol.kind == Symbol::Kind::local) return sum(symbol.reg, symbol.offset);
  if (symbol.kind != Symbol::Kind::variable) return spill(symbol);
  if (symbol.variable->space == ptx::Space::shared)
    return routine.add({Register::Kind::shared, true, reinterpret_cast<u64>(symbol.variable)});
  return constant(program.environment.address_of(*symbol.variable), true);
}

Reg Translator::named_value(const ptx::Operand& name, bool wide) {
  const Symbol* symbol = find(name.name);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::reg) return symbol->reg;
  if (symbol != nullptr) {
    Reg address = address_of(*symbol);
    if (Register shared = routine.registers[address];
        shared.kind == Register::Kind::shared && name.value == 0) {
      shared.is_wide = wide;
      address = routine.add(shared);
    }
    const Reg copy = routine.variable(routine.registers[address].is_wide);
    emit(move_step(routine, copy, address)).symbol = name.name;
    return name.value == 0 ? copy : sum(copy, name.value);
  }
  const auto function = program.module.functions.find(name.name);
  if (function != program.module.functions.end())
    return constant(program.address_of(function->second), wide);
  for (const SpecialRegister& special : special_registers()) {
    if (special.name == name.name)
      return routine.add({Register::Kind::special, false,
                          static_cast<u64>(&special - special_registers().data())});
  }
  if (name.name == "%reserved_smem_offset_1")
    return routine.add({Register::Kind::shared, wide, reinterpret_cast<u64>(&reserved_shared)});
  if (name.name == "%clock" || name.name == "%clock64" || name.name == "%globaltimer")
    return emit(clock_step(routine.variable(true))).outputs[0];
  emit(refusal_step(routine, "the PTX register " + std::string(name.name)));
  return constant(0, wide);
}

Reg Translator::input(const ptx::Operand& source, ptx::Type type) {
  if (source.kind == OperandKind::list && source.parts.size() == 1)
    return input(source.parts[0], type);
  if (source.kind == OperandKind::address || source.kind == OperandKind::list)
    throw Untranslatable();
  const Reg reg = source.kind == OperandKind::name
                      ? resized(named_value(source, is_wide(type)), is_wide(type))
                      : constant(source.bits_as(type), is_wide(type));
  return source.negated ? compute(lanewise<inverted<u32>>(), false, {reg}, Flow::copy, Op::invert)
                        : reg;
}

Reg Translator::output(const ptx::Operand& target, ptx::Type type) {
  if (target.kind == OperandKind::list && target.parts.size() == 1)
    return output(target.parts[0], type);
  if (target.name == "_") return routine.variable(is_wide(type));
  const Symbol* symbol = target.kind == OperandKind::name ? find(target.name) : nullptr;
  if (symbol == nullptr || symbol->kind != Symbol::Kind::reg) throw Untranslatable();
  if (routine.registers[symbol->reg].is_wide == is_wide(type)) return symbol->reg;
  if (is_wide(type)) throw Untranslatable();
  widenings_.push_back(widening_step(symbol->reg, routine.variable(false), type.is_signed()));
  return widenings_.back().inputs[0];
}

Place Translator::place(const ptx::Operand& address, ptx::Space space) {
  if (address.kind != OperandKind::address || !address.parts.empty()) throw Untranslatable();
  const Symbol* symbol = find(address.name);
  if (symbol == nullptr && !address.name.empty()) throw Untranslatable();
  Reg base = constant(0, true);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::reg) {
    base = resized(symbol->reg, true);
  } else if (symbol != nullptr) {
    base = address_of(*symbol);
    space = symbol->variable->space;
  }
  return {base, static_cast<s64>(address.value + window_of(space))};
}

int Translator::label(const ptx::Operand& name) {
  const Symbol* symbol = find(name.name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::label) throw Untranslatable();
  return static_cast<int>(symbol->offset);
}

}  // namespace ladder::cpu_device::engine
