// The arguments of copies that may name a variable: see include/ladder/objects.h.
#include "cpu_device/rewriter/passes.hpp"

namespace ladder::cpu_device {
namespace {

int pointer_argument_count(const Token& function) {
  if (function.is_one_of({"cudaMemcpy", "cudaMemcpyAsync"})) return 2;
  return function.is_one_of({"cudaMemset", "cudaMemsetAsync"}) ? 1 : 0;
}

/// `name` or `&name`, perhaps after a C cast.
bool names_variable(const Tokens& tokens, TokenRange argument) {
  int at = tokens[argument.first].is("(") ? tokens.skip(argument.first) : argument.first;
  if (tokens[at].is("&")) ++at;
  return at + 1 == argument.last && tokens[at].is_name();
}

}  // namespace

void size_copied_objects(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    const int count = pointer_argument_count(tokens[i]);
    if (count == 0 || !tokens[i + 1].is("(") || tokens.partner(i + 1) < 0) continue;
    if (tokens.directive_at(i - 2) == "define") continue;
    const std::vector<TokenRange> arguments =
        tokens.split_at_commas({i + 2, tokens.partner(i + 1)});
    // With fewer, a macro stands for several of them.
    if (std::ssize(arguments) < count + 2) continue;
    for (int k = 0; k < count && tokens.spelling(arguments[k]).find('<') == std::string::npos;
         ++k) {
      if (!names_variable(tokens, arguments[k])) continue;
      tokens.insert_before(arguments[k].first, "LADDER_SIZED(");
      tokens.insert_after(arguments[k].last - 1, ")");
    }
  }
}

}  // namespace ladder::cpu_device
