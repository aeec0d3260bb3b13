// Declarations of variables in shared, global and constant memory.
#include <fmt/core.h>

#include <algorithm>

#include "cpu_device/rewriter/passes.hpp"

namespace ladder::cpu_device {
namespace {

struct Declaration {
  TokenRange range;        ///< Without the semicolon.
  std::vector<int> names;  ///< None, if it declares a function.
  bool initialized = false;
};

/// Whether the word at `index` is followed by parentheses that declare no function.
bool takes_operand(const Tokens& tokens, int index) {
  return tokens[index].is_one_of(
      {"alignas", "__align__", "__attribute__", "__launch_bounds__", "decltype"});
}

int start_of_declaration(const Tokens& tokens, int qualifier) {
  int start = qualifier;
  while (tokens[start - 1].directive == tokens[qualifier].directive) {
    const int before = start - 1;
    if (tokens[before].is(")") && takes_operand(tokens, tokens.partner(before) - 1)) {
      start = tokens.partner(before);
    } else if (tokens[before].is_word() && !tokens[before - 1].is("define")) {
      start = before;
    } else {
      break;
    }
  }
  return start;
}

/// Reads declarators one token at a time, noting the last word before each one's end.
class DeclarationReader {
 public:
  DeclarationReader(const Tokens& tokens, int start) : tokens_(tokens), start_(start) {}

  Declaration read() {
    int at = start_;
    for (; !is_end(at); at = tokens_.skip(at)) {
      if (!in_initializer_ && declares_function(at)) return {};
      visit(at);
    }
    end_declarator();
    declaration_.range = {start_, at};
    return declaration_;
  }

 private:
  bool is_end(int at) const {
    const int directive = tokens_[start_].directive;
    return at >= tokens_.size() || tokens_[at].is(";") ||
           (directive != 0 && tokens_[at].directive != directive);
  }

  bool points_to_array(int at) const { return tokens_[at].is("(") && tokens_[at + 1].is("*"); }

  bool declares_function(int at) const {
    return tokens_[at].is("operator") ||
           (tokens_[at].is("(") && template_depth_ == 0 && !takes_operand(tokens_, at - 1) &&
            !points_to_array(at) && !tokens_[at - 1].is(")"));
  }

  void visit(int at) {
    const Token& token = tokens_[at];
    if (token.is(",") && template_depth_ == 0) end_declarator();
    if (in_initializer_ || token.directive != tokens_[start_].directive) return;
    if (token.is("<")) ++template_depth_;
    if (token.is(">")) --template_depth_;
    if (template_depth_ > 0) return;
    if (token.is("=")) in_initializer_ = declaration_.initialized = true;
    if (points_to_array(at)) name_ = tokens_.partner(at) - 1;
    if (token.is_word() && !takes_operand(tokens_, at) && !token.text.ends_with("__")) name_ = at;
  }

  void end_declarator() {
    if (name_ >= 0) declaration_.names.push_back(name_);
    name_ = -1;
    in_initializer_ = false;
  }

  const Tokens& tokens_;
  int start_;
  Declaration declaration_;
  int name_ = -1;
  int template_depth_ = 0;
  bool in_initializer_ = false;
};

bool contains(const Tokens& tokens, TokenRange range, std::string_view word) {
  for (int i = range.first; i < range.last; ++i) {
    if (tokens[i].is(word)) return true;
  }
  return false;
}

/// The closing brace of the block in a function that holds `index`; -1 outside functions.
int end_of_local_scope(const Tokens& tokens, int index) {
  const int close = tokens.end_of_block(index);
  const int open = tokens.partner(close);
  const bool in_namespace = tokens[open - 1].is("namespace") || tokens[open - 2].is("namespace") ||
                            tokens[open - 2].is("extern");
  return open < 0 || in_namespace ? -1 : close;
}

/// A lambda uses a shared variable without capturing it. The reference that stands in for the
/// variable must be captured, and `[=]` would copy what it refers to.
void capture_in_lambdas(Tokens& tokens, int name, TokenRange scope) {
  for (int open = scope.first; open < scope.last; ++open) {
    if (!tokens[open].is("[") || !tokens[open - 1].is_one_of({"=", "(", ",", "return"})) continue;
    const int close = tokens.partner(open);
    if (close < 0 || (tokens[open + 1].is("&") && !tokens[open + 2].is_word())) continue;
    int body = close + 1;
    while (body < scope.last && !tokens[body].is("{")) body = tokens.skip(body);
    if (!contains(tokens, {body, tokens.partner(body)}, tokens[name].text)) continue;
    const bool is_first = close == open + 1 && tokens[open].output == "[";
    tokens.insert_after(close - 1, fmt::format("{}&{}", is_first ? "" : ", ", tokens[name].text));
  }
}

void rewrite_shared(Tokens& tokens, const Declaration& declaration) {
  const auto [first, last] = declaration.range;
  const bool is_extern = contains(tokens, declaration.range, "extern");
  for (int i = first; i < last; ++i) {
    if (tokens[i].is_one_of({"__shared__", "static", "extern"})) tokens.replace(i, "");
    if (tokens[i].is("[") && tokens[i + 1].is("]")) tokens.replace(i, "[1");
  }
  // In a macro the name may be a parameter.
  const std::string holder = fmt::format("ladder_shared_{}{}", tokens[first].directive ? "##" : "",
                                         tokens[declaration.names.front()].text);
  std::string references;
  for (const int name : declaration.names) {
    references +=
        fmt::format("; auto& {0} = ::ladder::cpu_device::{1}<decltype({2}::{0}){3}>(\"{0}\")",
                    tokens[name].text, is_extern ? "extern_shared_variable" : "shared_variable",
                    holder, is_extern ? "" : fmt::format(", {}, {}", holder, name - first));
    capture_in_lambdas(tokens, name, {last, end_of_local_scope(tokens, last)});
  }
  tokens.insert_before(first, "struct " + holder + " { ");
  tokens.insert_after(last - 1, "; }" + references);
}

void register_variables(Tokens& tokens, const Declaration& declaration) {
  const TokenRange range = declaration.range;
  const Token& before = tokens[range.first - 1];
  const bool is_template_or_lambda = before.directive == 0 && before.is_one_of({">", "]"});
  if (is_template_or_lambda || !tokens[range.last].is(";")) return;
  if (contains(tokens, range, "extern")) return;
  const char* space = "device";
  if (contains(tokens, range, "__constant__")) space = "constant";
  if (contains(tokens, range, "__managed__")) space = "managed";
  for (const int name : declaration.names) {
    tokens.insert_after(range.last,
                        fmt::format(" const bool ladder_variable_{1}{0} = "
                                    "::ladder::cpu_device::device_variable({0}, \"{0}\","
                                    " ::ladder::cpu_device::VariableSpace::{2});",
                                    tokens[name].text, tokens[name].directive ? "##" : "", space));
  }
}

/// Returns the index of the declaration's last token.
int rewrite_declaration(Tokens& tokens, int qualifier) {
  const int start = start_of_declaration(tokens, qualifier);
  const Declaration declaration = DeclarationReader(tokens, start).read();
  const bool is_shared =
      tokens[qualifier].is("__shared__") || contains(tokens, declaration.range, "__shared__");
  if (!is_shared) {
    if (!declaration.names.empty()) register_variables(tokens, declaration);
  } else if (declaration.names.empty()) {
    tokens.replace(qualifier, refusal("__shared__ in a macro, apart from its variable"));
  } else if (declaration.initialized) {
    tokens.replace(qualifier, compile_error("a __shared__ variable cannot have an initial value"));
  } else {
    rewrite_shared(tokens, declaration);
  }
  return std::max(qualifier, declaration.range.last);
}

}  // namespace

void rewrite_variables(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_one_of({"__shared__", "__device__", "__constant__", "__managed__"})) continue;
    const bool is_macro_name = !tokens.directive_at(i - 2).empty();
    if (!is_macro_name) i = rewrite_declaration(tokens, i);
  }
}

}  // namespace ladder::cpu_device
