#include "tools/toolchain/unset_locals.hpp"

#include "common/source/source_text.hpp"
#include "common/source/tokens.hpp"

namespace ladder::toolchain {
namespace {

/// As in `sum += x` or `sum = sum + x`. An update that `else` or `?` makes one of two choices may
/// be skipped the first time round.
bool is_updated_at(const Tokens& tokens, int name) {
  const int end = tokens.skip_to(name, {";", ",", ")"});  // Of the expression.
  if (tokens[end + 1].is("else")) return false;
  int after = name + 1;
  while (tokens[after].is_one_of({"[", "."}))
    after = tokens[after].is("[") ? tokens.skip(after) : after + 2;
  const std::string operation = tokens.spelling({after, after + 2});
  for (const char* update : {"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"}) {
    if (operation == update) return true;
  }
  if (tokens.spelling({name - 2, name}) == "++") return true;
  if (!tokens[after].is("=") || operation == "==") return false;
  for (int i = after; i < end && !tokens[i].is("?"); ++i) {
    if (tokens[i].is(tokens[name].text)) return true;
  }
  return false;
}

/// Whether the name at `name` is being declared, as in `float name;` or `float other, name;`.
bool is_declared_at(const Tokens& tokens, int name) {
  int start = name;
  while (start > 0 && !tokens[start - 1].is_one_of({";", "{", "}", "(", ")"})) --start;
  const bool starts_with_type = tokens[start].is_word() && tokens[start + 1].is_word() &&
                                !tokens[start].is_one_of({"return", "else"});
  return starts_with_type && (tokens[name - 1].is_word() || tokens[name - 1].is(","));
}

}  // namespace

/// "may be used" is often a guess. The variable's first use settles it.
std::optional<Finding> unset_local_behind(const Finding& warning) {
  const std::string& message = warning.message;
  if (!message.starts_with('\'') || !message.ends_with("uninitialized]")) return std::nullopt;
  const std::string variable = message.substr(1, message.find_first_of("'.[", 1) - 1);
  const std::string source = read_source(warning.file).value_or("");
  const Tokens tokens(source);

  int declaration = tokens.size() - 1;
  while (declaration >= 0 &&
         !(tokens[declaration].line <= warning.line && tokens[declaration].is(variable) &&
           is_declared_at(tokens, declaration)))
    --declaration;
  if (declaration < 0) return std::nullopt;
  int first_use = declaration + 1;
  while (first_use < tokens.size() && !tokens[first_use].is(variable)) ++first_use;

  const bool is_updated = first_use < tokens.size() && is_updated_at(tokens, first_use);
  if (!is_updated && message.find("' is used") == std::string::npos) return std::nullopt;
  return Finding{Kind::uninitialized, Severity::error, warning.file,
                 is_updated ? tokens[first_use].line : warning.line,
                 unset_local_message(variable, tokens[declaration].line)};
}

}  // namespace ladder::toolchain
