#include "cpu_device/ptx/grammar.hpp"

#include <algorithm>
#include <bit>

namespace ladder::ptx {
namespace {

constexpr std::uint64_t most_variable_bytes = std::uint64_t{1} << 40;

Operand read_signed_number(Lexer& lexer) {
  const bool is_negative = lexer.accept("-");
  Operand number = lexer.take_number();
  if (is_negative && number.kind == Operand::Kind::integer) number.value = 0 - number.value;
  if (is_negative && number.kind != Operand::Kind::integer)
    number.value ^= std::uint64_t{1} << (number.kind == Operand::Kind::single ? 31 : 63);
  while (number.kind == Operand::Kind::integer && lexer.accept("*"))
    number.value *= lexer.take_number().value;
  return number;
}

/// Any number of `+ 8` and `- 8`.
std::uint64_t read_offset(Lexer& lexer) {
  std::uint64_t offset = 0;
  while (lexer.accept("+") || lexer.peek() == "-") offset += read_signed_number(lexer).value;
  return offset;
}

Operand read_term(Lexer& lexer) {
  const bool negated = lexer.accept("!");
  Operand term = lexer.at_name() ? Operand{.kind = Operand::Kind::name, .name = lexer.take()}
                                 : read_signed_number(lexer);
  term.negated = negated;
  term.value += read_offset(lexer);
  return term;
}

Operand read_list(Lexer& lexer, std::string_view closing) {
  Operand list{.kind = Operand::Kind::list};
  while (!lexer.accept(closing)) {
    if (!list.parts.empty()) lexer.expect(",");
    list.parts.push_back(read_term(lexer));
  }
  return list;
}

Operand read_address(Lexer& lexer) {
  Operand address = read_term(lexer);
  address.kind = Operand::Kind::address;
  while (lexer.accept(","))  // A texture's coordinates.
    address.parts.push_back(lexer.accept("{") ? read_list(lexer, "}") : read_term(lexer));
  lexer.expect("]");
  return address;
}

size_t read_count(Lexer& lexer, std::uint64_t most) {
  const std::uint64_t count = lexer.take_number().value;
  if (count > most) throw Error("a PTX variable that is too large");
  return count;
}

/// What precedes the name.
Variable read_qualifiers(Lexer& lexer) {
  Variable variable;
  bool is_pointee =
      false;  // After `.ptr`, a space and an alignment are those of what it points at.
  while (lexer.at_directive()) {
    const std::string_view word = lexer.take().substr(1);
    if (const std::optional<Type> type = type_named(word)) {
      variable.type = *type;
    } else if (const std::optional<Space> space = space_named(word)) {
      if (!is_pointee) variable.space = *space;
    } else if (word == "align") {
      const size_t alignment = read_count(lexer, 1 << 20);
      if (!std::has_single_bit(alignment)) throw Error("a PTX alignment that is no power of two");
      if (!is_pointee) variable.alignment = alignment;
    } else if (word == "attribute") {
      for (const char* token : {"(", ".managed", ")"}) lexer.expect(token);
      variable.is_managed = true;
    } else if (word == "ptr") {
      is_pointee = true;
    } else {
      throw Error("a PTX variable that is ." + std::string(word));
    }
  }
  if (variable.type.bits == 0) lexer.fail("a type");
  variable.bytes = variable.type.bytes();
  variable.alignment = std::max(variable.alignment, variable.bytes);
  return variable;
}

void read_initializer(Lexer& lexer, Variable& variable) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    read_datum(lexer, variable.type, variable.initial);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("'}'");
  if (variable.bytes == 0) variable.bytes = variable.initial.bytes.size();
  if (variable.initial.bytes.size() > variable.bytes) throw Error("too long a PTX initialiser");
}

Variable read_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.take_name();
  if (lexer.accept("<")) {
    variable.numbered = static_cast<int>(read_count(lexer, 1 << 30));
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    variable.is_array = true;
    const std::uint64_t most = most_variable_bytes / std::max<size_t>(variable.bytes, 1);
    variable.bytes *= lexer.at_number() ? read_count(lexer, most) : 0;
    lexer.expect("]");
  }
  if (lexer.accept("=")) read_initializer(lexer, variable);
  return variable;
}

/// `table+8`, or `generic(table)+8`.
Data::Reference read_reference(Lexer& lexer) {
  Data::Reference reference;
  reference.name = lexer.at_directive() ? lexer.take() : lexer.take_name();
  if (reference.name == "generic" && lexer.accept("(")) {
    reference.name = lexer.take_name();
    lexer.expect(")");
  }
  reference.addend = read_offset(lexer);
  return reference;
}

}  // namespace

Operand read_operand(Lexer& lexer) {
  if (lexer.accept("[")) return read_address(lexer);
  if (lexer.accept("(")) return read_list(lexer, ")");
  Operand first = lexer.accept("{") ? read_list(lexer, "}") : read_term(lexer);
  if (!lexer.accept("|")) return first;
  return {.kind = Operand::Kind::list, .parts = {first, read_term(lexer)}};
}

Variable read_variable(Lexer& lexer) { return read_declarator(lexer, read_qualifiers(lexer)); }

std::vector<Variable> read_variables(Lexer& lexer) {
  const Variable shared_part = read_qualifiers(lexer);
  std::vector<Variable> variables;
  do variables.push_back(read_declarator(lexer, shared_part));
  while (lexer.accept(","));
  lexer.expect(";");
  return variables;
}

void read_datum(Lexer& lexer, Type type, Data& data) {
  std::uint64_t value = 0;
  std::optional<Data::Reference> reference;
  if (lexer.at_name() || lexer.at_directive()) {
    reference = read_reference(lexer);
  } else if (const Operand number = read_signed_number(lexer); lexer.accept("(")) {
    reference = read_reference(lexer);  // `0xFF00(table)` is the second byte of an address.
    reference->shift = std::countr_zero(number.value) % 64;
    lexer.expect(")");
  } else {
    value = number.bits_as(type);
  }
  if (reference) {
    reference->offset = data.bytes.size();
    reference->bytes = std::min(type.bytes(), 8);
    data.references.push_back(*reference);
  }
  for (int i = 0; i < type.bytes(); ++i, value >>= 8) data.bytes.push_back(value & 0xff);
}

}  // namespace ladder::ptx
