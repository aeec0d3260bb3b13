#include "tools/toolchain/definitions.hpp"

#include <algorithm>

#include "common/source/tokens.hpp"

namespace ladder::toolchain {
namespace {

/// 1 for `{`, -1 for `}` and 0 for the rest. Braces in a macro's body do not count.
int brace_step(const Token& token) {
  if (token.directive != 0) return 0;
  return static_cast<int>(token.is("{")) - static_cast<int>(token.is("}"));
}

bool braces_balance(const Tokens& tokens) {
  int depth = 0;
  for (int i = 0; i < tokens.size() && depth >= 0; ++i) depth += brace_step(tokens[i]);
  return depth == 0;
}

bool is_in_first_column(const Token& token) { return token.gap.ends_with('\n'); }

/// Just past `namespace NAME {` or `extern "C" {`, or `first` if neither starts there.
int end_of_scope_opening(const Tokens& tokens, int first) {
  if (tokens[first].is("extern") && tokens[first + 2].is("{")) return first + 3;
  int i = tokens[first].is("inline") ? first + 1 : first;
  if (!tokens[i].is("namespace")) return first;
  while (tokens[i].is_word() || tokens[i].is("::")) ++i;
  return tokens[i].is("{") ? i + 1 : first;
}

/// The end of the definition that starts at `first`, in a file whose braces balance.
int end_by_braces(const Tokens& tokens, int first) {
  int depth = 0;
  bool has_parameters = false;
  for (int i = first; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    if (token.directive != 0) continue;
    depth += brace_step(token);
    if (depth < 0) return i;  // The namespace has ended, and a `;` is missing.
    if (depth > 0) continue;
    has_parameters = has_parameters || token.is("(");
    if (token.is(";")) return i + 1;
    const bool declares_variable = !has_parameters && next.line == token.line;  // `} point;`
    if (token.is("}") && !declares_variable && !next.is_one_of({";", ",", ")", "{"})) return i + 1;
  }
  return tokens.size();
}

/// The same when braces cannot be trusted: a definition lasts until the next statement, or the end
/// of a namespace, that is not indented.
int end_by_indentation(const Tokens& tokens, int first) {
  int depth = 0;
  int last_code = first;
  bool after_indented_line = false;
  for (int i = first; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.directive != 0) continue;
    if (i > first && is_in_first_column(token) && tokens[last_code].is_one_of({";", "{", "}"})) {
      const bool closes_namespace = token.is("}") && ((depth <= 0 && !after_indented_line) ||
                                                      tokens[i + 1].gap.find("// namespace") < 4);
      if (closes_namespace || (token.is_word() && !tokens[i + 1].is(":"))) break;
    }
    depth += brace_step(token);
    if (token.line != tokens[last_code].line) after_indented_line = !is_in_first_column(token);
    last_code = i;
  }
  return last_code + 1;
}

/// The last word before the parameters, the initialiser or the body.
std::string name_in(const Tokens& tokens, TokenRange range) {
  if (tokens[range.first].directive != 0) {
    return std::string(tokens[range.first + 1].is("define") ? tokens[range.first + 2].text : "");
  }
  std::string_view name;
  int open_angles = 0;
  for (int i = range.first; i < range.last; i = tokens.skip(i)) {
    const Token& token = tokens[i];
    open_angles += static_cast<int>(token.is("<")) - static_cast<int>(token.is(">"));
    if (open_angles > 0 || token.directive != 0 || (token.is("[") && name.empty())) continue;
    if (token.is_one_of({"__launch_bounds__", "__attribute__", "__align__", "alignas"})) {
      ++i;  // Its parentheses hold no parameters.
    } else if (token.is_one_of({"(", "=", "[", "{", ":", ";"})) {
      break;
    } else if (token.is_word()) {
      name = token.text;
    }
  }
  return std::string(name);
}

/// Whether the token at `index` is called or launched, other than as a member.
bool is_called(const Tokens& tokens, int index) {
  const Token& before = tokens[index - 1];
  const bool is_declared = before.is_word() && !before.is_one_of({"return", "else"});
  const bool is_launched = tokens.spelling({index + 1, index + 4}) == "<<<";
  return !is_declared && !before.is_one_of({".", "->", "::"}) &&
         (tokens[index + 1].is("(") || is_launched);
}

Definition describe(const std::string& text, const Tokens& tokens, TokenRange range) {
  Definition definition;
  definition.name = name_in(tokens, range);
  definition.first_line = tokens[range.first].line;
  definition.last_line = tokens[range.last - 1].line;

  const int own_directive = tokens[range.first].directive;
  bool erasable = true;
  for (int i = range.first; i < range.last; ++i) {
    const Token& token = tokens[i];
    if (token.directive == 0) {
      erasable = true;
    } else if (token.directive != tokens[i - 1].directive) {
      const Token& keyword = tokens[i + 1];
      const bool conditional =
          keyword.is_one_of({"if", "ifdef", "ifndef", "elif", "else", "endif"});
      erasable = !conditional && (own_directive != 0 || !keyword.is_one_of({"define", "undef"}));
    }
    const auto offset = static_cast<std::size_t>(token.text.data() - text.data());
    if (erasable) definition.spans.push_back({offset, token.text.size()});
    definition.open_braces += brace_step(token);
    if (token.is_word()) definition.mentions.emplace(token.text);
    if (token.is_word() && is_called(tokens, i)) definition.calls.emplace(token.text);
  }
  return definition;
}

}  // namespace

std::vector<Definition> split_definitions(const std::string& text) {
  const Tokens tokens(text);
  const auto end_of_definition = braces_balance(tokens) ? end_by_braces : end_by_indentation;
  std::vector<Definition> definitions;
  int open_scopes = 0;
  for (int first = 0, last = 0; first < tokens.size(); first = last) {
    last = end_of_scope_opening(tokens, first);
    if (last > first) {
      ++open_scopes;
    } else if (brace_step(tokens[first]) < 0 && open_scopes > 0) {
      --open_scopes;
      last = first + 1;
    } else {
      last = tokens[first].directive != 0 ? tokens.end_of_directive(first)
                                          : std::max(first + 1, end_of_definition(tokens, first));
      definitions.push_back(describe(text, tokens, {first, last}));
    }
  }
  return definitions;
}

void blank(const Definition& definition, std::string& text) {
  for (const auto& [offset, bytes] : definition.spans) {
    for (std::size_t i = offset; i < offset + bytes; ++i) {
      if (text[i] != '\n') text[i] = ' ';
    }
  }
}

}  // namespace ladder::toolchain
