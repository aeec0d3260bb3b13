// Checks for the 32-bit overflows that C++ defines: see include/ladder/arithmetic.h.
#include "cpu_device/rewriter/passes.hpp"
#include "cpu_device/rewriter/value_flow.hpp"

namespace ladder::cpu_device {
namespace {

bool is_operand(const Token& token) { return token.kind == TokenKind::number || token.is_name(); }

/// Whether the `*` at `star` multiplies, unlike those in `(int)*pointer` and `(float*)`. One in a
/// declaration may pass, but its value flows nowhere.
bool is_multiplication(const Tokens& tokens, int star) {
  const Token& next = tokens[star + 1];
  if (!tokens[star].is("*") || !(is_operand(next) || next.is("("))) return false;
  if (!tokens[star - 1].is(")")) return is_operand(tokens[star - 1]);
  const int open = tokens.partner(star - 1);
  const bool is_macro_parameter = tokens[star].directive != 0 && open == star - 3 &&
                                  kind_of_type(tokens, open + 1) == NameKind::other;
  if (is_macro_parameter) return true;
  return !tokens[open - 1].is_word() &&
         tokens.spelling({open, star}).find_first_of("+-/.") != std::string::npos;
}

/// `TYPE name = count * sizeof(...)` for a 32-bit type, whose last word is at `type`.
void watch_byte_count(Tokens& tokens, int type) {
  const int first = type + 3;
  int end = first;
  bool counts_bytes = false;
  for (; end < tokens.size() && !tokens[end].is_one_of({";", ",", ")"}); end = tokens.skip(end)) {
    if (tokens[end].directive != 0 || tokens[end].is_one_of({"^", "&", "|", "<", ">", "{"})) return;
    counts_bytes |= tokens[end].is("sizeof") &&
                    (tokens[end - 1].is("*") || tokens[tokens.skip(end + 1)].is("*"));
  }
  if (!counts_bytes) return;
  const bool is_signed = kind_of_type(tokens, type) == NameKind::narrow_signed;
  tokens.insert_before(first, std::string("::ladder::cpu_device::byte_count<") +
                                  (is_signed ? "INT_MAX" : "UINT_MAX") + ">(");
  tokens.insert_after(end - 1, ")");
}

/// For the parentheses after `word`. A failed `assert` shows its text, and OpenMP accepts only
/// plain loops.
bool must_stay_as_written(const Tokens& tokens, int word) {
  const bool follows_directive = tokens[word - 1].directive != 0 && tokens[word].directive == 0;
  return tokens[word].is("assert") || (tokens[word].is("for") && follows_directive);
}

}  // namespace

void watch_arithmetic(Tokens& tokens) {
  const ValueFlow flow(tokens);
  for (int i = 0; i < tokens.size(); ++i) {
    if (must_stay_as_written(tokens, i)) {
      i = tokens.skip(i + 1) - 1;
    } else if (is_multiplication(tokens, i) && flow.must_not_wrap(i)) {
      tokens.replace(i, "* ::ladder::cpu_device::Product::watched *");
    } else if (is_narrow(kind_of_type(tokens, i)) && !tokens[i].is("auto") &&
               tokens[i].directive == 0 && tokens[i + 1].is_name() && tokens[i + 2].is("=")) {
      watch_byte_count(tokens, i);
    }
  }
}

}  // namespace ladder::cpu_device
