// Modules, the bodies of functions, and sections.
#include <array>
#include <charconv>

#include "cpu_device/ptx/grammar.hpp"

namespace ladder::ptx {
namespace {

int read_int(Lexer& lexer) { return static_cast<int>(lexer.take_number().value & 0x7fffffff); }

void skip_statement(Lexer& lexer) {
  while (!lexer.at_end() && lexer.peek() != ";") lexer.take();
  lexer.expect(";");
}

std::vector<Variable> read_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(")) return parameters;
  while (!lexer.accept(")")) {
    if (!parameters.empty()) lexer.expect(",");
    parameters.push_back(read_variable(lexer));
  }
  return parameters;
}

void read_tuning(Lexer& lexer, Function& function) {
  const std::string_view directive = lexer.take();
  if (directive == ".pragma") return skip_statement(lexer);
  std::uint64_t product = 1;
  while (lexer.at_number() || lexer.accept(",")) product *= lexer.take_number().value;
  if (directive == ".maxntid" || directive == ".reqntid") function.most_threads = product;
  if (directive == ".reqnctapercluster" && product > 1) function.needs_cluster = true;
}

void read_function(Lexer& lexer, Module& module) {
  Function function;
  function.is_kernel = lexer.take() == ".entry";
  function.results = read_parameters(lexer);
  function.name = lexer.take_name();
  function.parameters = read_parameters(lexer);
  while (lexer.at_directive()) read_tuning(lexer, function);
  if (!lexer.accept(";")) function.body = lexer.take_block();
  Function& known = module.functions[function.name];
  if (known.body.empty()) known = function;
}

void read_target(Lexer& lexer, Module& module) {
  do {
    const std::string_view word = lexer.take_name();
    module.is_debug |= word == "debug";
    if (word.starts_with("sm_")) std::from_chars(word.begin() + 3, word.end(), module.architecture);
  } while (lexer.accept(","));
}

/// Bytes outside ASCII are written as `\303`.
std::string unquoted(std::string_view quoted) {
  std::string text;
  for (size_t at = 1; at + 1 < quoted.size(); ++at) {
    unsigned code = static_cast<unsigned char>(quoted[at]);
    if (code == '\\') {
      const std::string_view digits = quoted.substr(++at, 3);
      code = static_cast<unsigned char>(digits[0]);
      const char* end = std::from_chars(digits.begin(), digits.end(), code, 8).ptr;
      if (end != digits.begin()) at += end - digits.begin() - 1;
    }
    text += static_cast<char>(code);
  }
  return text;
}

void read_file_name(Lexer& lexer, Module& module) {
  const int number = read_int(lexer);
  if (!lexer.peek().starts_with('"')) lexer.fail("a file's name");
  module.files[number] = unquoted(lexer.take());
  while (lexer.accept(",")) lexer.take_number();
}

void read_definition(Lexer& lexer, Module& module) {
  const bool is_extern = lexer.accept(".extern");
  while (lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common")) continue;
  if (lexer.peek() == ".entry" || lexer.peek() == ".func") return read_function(lexer, module);
  for (Variable& variable : read_variables(lexer)) {
    variable.is_extern = is_extern;
    module.variables[variable.name] = std::move(variable);
  }
}

/// Each place that `.loc` has named, by file, line and column: itself, and then its callers.
using CallStacks = std::map<std::array<int, 3>, std::vector<Location>>;

const std::vector<Location>& read_location(Lexer& lexer, CallStacks& known) {
  const auto read_place = [&] {
    return std::array{read_int(lexer), read_int(lexer), read_int(lexer)};
  };
  const std::array place = read_place();
  std::vector<Location> stack;
  if (lexer.accept(",")) {
    lexer.expect("function_name");
    read_operand(lexer);
    lexer.expect(",");
    lexer.expect("inlined_at");
    constexpr size_t most_callers = 64;
    stack = known[read_place()];
    stack.resize(std::min(stack.size(), most_callers));
  }
  stack.insert(stack.begin(), {place[0], place[1]});
  return known[place] = stack;
}

void read_operands(Lexer& lexer, Statement& statement) {
  while (!lexer.accept(";")) {
    if (!statement.operands.empty()) lexer.expect(",");
    statement.operands.push_back(read_operand(lexer));
  }
}

Statement read_statement(Lexer& lexer) {
  using Kind = Statement::Kind;
  if (lexer.accept("{")) return {.kind = Kind::open_scope};
  if (lexer.accept("}")) return {.kind = Kind::close_scope};
  if (lexer.at_directive()) return {.kind = Kind::declaration, .variables = read_variables(lexer)};

  Statement statement;
  if (lexer.accept("@")) statement.guard = read_operand(lexer);
  statement.name = lexer.take_name();
  if (statement.guard || !lexer.accept(":")) {
    read_operands(lexer, statement);
  } else if (lexer.accept(".branchtargets")) {
    statement.kind = Kind::targets;
    read_operands(lexer, statement);
  } else {
    statement.kind = Kind::label;
    if (lexer.accept(".callprototype") || lexer.accept(".calltargets")) skip_statement(lexer);
  }
  return statement;
}

}  // namespace

Module read_module(std::string_view text) {
  Module module;
  for (Lexer lexer(text); !lexer.at_end();) {
    if (lexer.accept(".version")) {
      lexer.take_number();
    } else if (lexer.accept(".address_size")) {
      lexer.expect("64");
    } else if (lexer.accept(".target")) {
      read_target(lexer, module);
    } else if (lexer.accept(".file")) {
      read_file_name(lexer, module);
    } else if (lexer.accept(".pragma")) {
      skip_statement(lexer);
    } else if (lexer.accept(".section")) {
      const std::string_view name = lexer.take();
      module.sections[name] = lexer.take_block();
    } else {
      read_definition(lexer, module);
    }
  }
  return module;
}

std::vector<Statement> read_body(std::string_view body) {
  std::vector<Statement> statements;
  CallStacks known;
  std::vector<Location> stack(1);
  for (Lexer lexer(body); !lexer.at_end();) {
    if (lexer.accept(".loc")) {
      // Line 0 is code that the compiler adds, such as the loop that copies a struct.
      if (const auto& read = read_location(lexer, known); read.front().line != 0) stack = read;
    } else if (lexer.accept(".pragma")) {
      skip_statement(lexer);
    } else {
      statements.push_back(read_statement(lexer));
      statements.back().location = stack.front();
      statements.back().inlined_at.assign(stack.begin() + 1, stack.end());
    }
  }
  return statements;
}

Data read_section(std::string_view body) {
  Data data;
  for (Lexer lexer(body); !lexer.at_end();) {
    if (lexer.at_name()) {
      lexer.take();
      lexer.expect(":");
      continue;
    }
    const std::optional<Type> type = type_named(lexer.peek().substr(1));
    if (!type) lexer.fail("a type");
    lexer.take();
    do read_datum(lexer, *type, data);
    while (lexer.accept(","));
  }
  return data;
}

}  // namespace ladder::ptx
