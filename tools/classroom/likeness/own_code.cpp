#include "tools/classroom/likeness/own_code.hpp"

#include "common/report/text.hpp"
#include "common/source/source_text.hpp"
#include "common/source/tokens.hpp"

namespace ladder::classroom {
namespace {

std::string shape_of(const Token& token) {
  if (token.kind == TokenKind::punctuation) return std::string(token.text);
  return token.is_one_of({"for", "while", "do", "if", "else", "return", "struct", "template"})
             ? std::string(token.text)
             : "x";
}

}  // namespace

std::vector<Statement> statements_of(const std::string& code) {
  std::vector<Statement> statements(1);
  const Tokens tokens(without_byte_order_mark(code));
  for (int i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.directive != 0 || token.is("const")) continue;
    Statement& statement = statements.back();
    if (token.is_one_of({";", "{", "}"})) {
      if (statement.tokens > 0) statements.emplace_back();
      continue;
    }
    if (statement.tokens++ == 0) statement.line = token.line;
    statement.shape += shape_of(token) + ' ';
  }
  if (statements.back().tokens == 0) statements.pop_back();
  return statements;
}

Shapes given_shapes(const std::string& starter, const std::string& page) {
  std::string given = starter;
  bool is_code = false;
  for (const std::string& line : split_lines(page)) {
    const bool is_fence = trim(line).starts_with("```");
    if (is_fence) is_code = trim(line) == "```cpp";
    if (is_code) given += is_fence ? ";\n" : line + '\n';
  }
  Shapes shapes;
  for (const Statement& statement : statements_of(given)) shapes.insert(statement.shape);
  return shapes;
}

std::vector<Statement> without_shapes(std::vector<Statement> statements, const Shapes& shapes) {
  std::erase_if(statements, [&](const Statement& each) { return shapes.contains(each.shape); });
  return statements;
}

int tokens_in(const std::vector<Statement>& statements) {
  int tokens = 0;
  for (const Statement& statement : statements) tokens += statement.tokens;
  return tokens;
}

}  // namespace ladder::classroom
