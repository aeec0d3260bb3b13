#include "cpu_device/rewriter/value_flow.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>

namespace ladder::cpu_device {
namespace {

bool is_arithmetic(const Token& token) {
  return token.is_name() || token.kind == TokenKind::number ||
         token.is_one_of({"+", "-", "*", "/", "%", ".", "->", "::", "sizeof"});
}

/// The longest stretch round `index` with only arithmetic in it, apart from what brackets enclose.
TokenRange sum_around(const Tokens& tokens, int index) {
  const auto is_part = [&](int i, std::initializer_list<std::string_view> brackets) {
    return tokens[i].directive == tokens[index].directive &&
           (is_arithmetic(tokens[i]) || (tokens[i].is_one_of(brackets) && tokens.partner(i) >= 0));
  };
  TokenRange sum{index, index};
  while (is_part(sum.first - 1, {")", "]"})) {
    const int before = sum.first - 1;
    sum.first = is_arithmetic(tokens[before]) ? before : tokens.partner(before);
  }
  while (is_part(sum.last, {"(", "["})) sum.last = tokens.skip(sum.last);
  return sum;
}

/// Whether a remainder, a bit operation or the subtraction of another product may undo a wrap.
bool may_undo_wrap(const Tokens& tokens, TokenRange sum, int index) {
  bool in_own_term = false;
  bool in_negative_term = false;
  for (int i = sum.first; i < sum.last; i = tokens.skip(i)) {
    if (tokens[i].is_one_of({"+", "-"})) {
      in_own_term = false;
      in_negative_term = tokens[i].is("-");
    }
    in_own_term |= i == index;
    if ((in_own_term && tokens[i].is("%")) || (in_negative_term && tokens[i].is("*"))) return true;
  }
  const std::string before = tokens.spelling({sum.first - 2, sum.first});
  const std::string after = tokens.spelling({sum.last, sum.last + 2});
  return before == "<<" || before == ">>" || after == "<<" || after == ">>" ||
         tokens[sum.first - 1].is_one_of({"^", "&", "|", "~"}) ||
         tokens[sum.last].is_one_of({"^", "&", "|"});
}

/// A telling name, a large odd multiplier, or the scale that takes 32 bits to [0, 1).
bool suggests_random_bits(const Token& token) {
  const std::string text(token.text);
  constexpr unsigned long long smallest_multiplier = 10000;
  const unsigned long long number = std::strtoull(text.c_str(), nullptr, 0);
  return (number > smallest_multiplier && number % 2 == 1) ||
         fnmatch(
             "@(*@(seed|hash|key|rand|rng|lcg|state|prime|noise|mix|checksum)*|42949672*|2.328*|"
             "0x1*p|UINT*_MAX)",
             text.c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/// Whether the name at `index` is given a new value, other than by adding to it.
bool is_overwritten(const Tokens& tokens, int index) {
  int next = index + 1;
  while (tokens[next].is_one_of({"*", "/", "%", "^", "&", "|"})) ++next;
  const std::string pair = tokens.spelling({next, next + 2});
  if (pair == "<<" || pair == ">>") next += 2;
  return tokens[next].is("=") && !tokens[next + 1].is("=");
}

}  // namespace

ValueFlow::ValueFlow(const Tokens& tokens) : tokens_(tokens), kinds_(kinds_of_names(tokens)) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_name() && tokens[i + 1].is("(")) first_mentions_.emplace(tokens[i].text, i);
    if (tokens[i].kind != TokenKind::number || !suggests_random_bits(tokens[i])) continue;
    const Token& name = tokens[tokens[i - 1].is("=") ? i - 2 : i - 1];
    if (name.is_name()) random_constants_.insert(name.text);
  }
}

bool ValueFlow::statement_suggests_random_bits(int index) const {
  constexpr int reach = 100;
  for (const int step : {-1, 1}) {
    for (int i = index; std::abs(i - index) < reach && !tokens_[i].is_one_of({";", "{", "}"});
         i += step) {
      if (suggests_random_bits(tokens_[i]) || random_constants_.contains(tokens_[i].text))
        return true;
    }
  }
  return false;
}

NameKind ValueFlow::kind_at(int index) const {
  return index >= 0 && index < tokens_.size() ? kinds_[index] : NameKind::other;
}

bool ValueFlow::is_wide(int index) const {
  return kind_at(index) == NameKind::wide || kind_at(index) == NameKind::real;
}

/// The compiler checks these by itself, at less cost.
bool ValueFlow::is_signed_product(int star) const {
  int at = star;
  while (tokens_[at].is_one_of({"*", "/", "%"}) && kind_at(at + 1) == NameKind::narrow_signed)
    at -= 2;
  return at < star && kind_at(at + 1) == NameKind::narrow_signed;
}

bool ValueFlow::must_not_wrap(int star) const {
  constexpr int most_variables = 2;
  if (is_wide(star - 1) || is_wide(star + 1) || is_signed_product(star)) return false;
  if (tokens_[star].directive != 0) return fate_in_macro(star) == Fate::measure;
  return fate_of(star, most_variables) != Fate::unknown;
}

/// What the other operands of the sum make of the one at `index`.
ValueFlow::Fate ValueFlow::fate_within(TokenRange sum, int index) const {
  const bool offsets_pointer =
      kind_at(sum.first) == NameKind::pointer && tokens_[sum.first + 1].is_one_of({"+", "-"});
  if (offsets_pointer || (tokens_[index - 1].is("/") && !tokens_[index].is("*"))) {
    return Fate::measure;
  }
  const bool is_divided = tokens_[index].is("*") && tokens_[tokens_.skip(index + 1)].is("/");
  Fate fate = is_divided ? Fate::widened : Fate::unknown;
  for (int i = sum.first; i < sum.last; i = tokens_.skip(i)) {
    if (tokens_[i].is("sizeof")) return Fate::measure;
    if (tokens_.spelling({i, i + 4}) == "data()+") return Fate::measure;
    if (kind_at(i) == NameKind::wide) fate = Fate::widened;
  }
  return fate;
}

/// For `(TYPE)(...)`, `TYPE(...)` and `static_cast<TYPE>(...)`, whose value starts after `open`.
ValueFlow::Fate ValueFlow::fate_of_cast(int open) const {
  const NameKind kind =
      kind_of_type(tokens_, tokens_[open - 1].is_one_of({")", ">"}) ? open - 2 : open - 1);
  return kind == NameKind::wide || kind == NameKind::real ? Fate::widened : Fate::unknown;
}

/// The parameter that takes the argument, if its function is declared in this file; or -1.
int ValueFlow::parameter_for(TokenRange argument) const {
  const int close = tokens_.skip_to(argument.last, {")", ";"});
  const int open = tokens_.partner(close);
  const auto declared = first_mentions_.find(tokens_[open - 1].text);
  if (declared == first_mentions_.end() || declared->second == open - 1) return -1;

  const auto pieces_at = [&](int at) {
    return tokens_.split_at_commas({at + 1, tokens_.partner(at)});
  };
  const std::vector<TokenRange> arguments = pieces_at(open);
  const std::vector<TokenRange> parameters = pieces_at(declared->second + 1);
  for (size_t i = 0; i < arguments.size() && arguments.size() == parameters.size(); ++i) {
    const int name = parameters[i].last - 1;
    if (arguments[i].first == argument.first && tokens_[name - 1].is_name() && is_wide(name))
      return name;
  }
  return -1;
}

/// The variable or parameter that takes the whole sum, or the function that returns it; or -1.
int ValueFlow::receiver_of(TokenRange sum) const {
  const int before = sum.first - 1;
  if (tokens_[before].is("{") && tokens_[sum.last].is("}")) return before - 1;
  if (!tokens_[sum.last].is_one_of({";", ",", ")"})) return -1;
  if (tokens_[before].is_one_of({"(", ","})) return parameter_for(sum);
  if (tokens_[before].is("=")) return tokens_[before - 1].is("+") ? before - 2 : before - 1;
  if (!tokens_[before].is("return")) return -1;
  const int head_end = tokens_.partner(tokens_.end_of_block(before)) - 1;
  return tokens_.partner(tokens_[head_end].is("const") ? head_end - 1 : head_end) - 1;
}

/// The value waits in a 32-bit variable, or is a function's result, for its uses after `after`.
ValueFlow::Fate ValueFlow::fate_in_variable(int name, int after, int variables_left) const {
  constexpr int reach = 2000;
  const int end = std::min(tokens_.end_of_block(name), after + reach);
  Fate fate = Fate::unknown;
  for (int i = after; i < end; ++i) {
    if (!tokens_[i].is(tokens_[name].text) || tokens_[i - 1].is_one_of({".", "->"})) continue;
    if (is_overwritten(tokens_, i)) break;
    if (fate_of(i, variables_left - 1) == Fate::measure) fate = Fate::measure;
  }
  return fate;
}

/// `(x * a + c) / scale` and `x = x * a + c` are generators, whatever their names.
bool ValueFlow::is_generator(int index, TokenRange whole_sum) const {
  const int end = sum_around(tokens_, index).last;
  const bool is_scaled =
      tokens_.spelling({end, end + 2}) == ")/" && kind_at(end + 2) == NameKind::real;
  if (is_scaled && tokens_[index + 2].is("+")) return true;

  const Token& receiver = tokens_[receiver_of(whole_sum)];
  for (int i = whole_sum.first; i < whole_sum.last; ++i) {
    if (tokens_[i].is(receiver.text) && tokens_[whole_sum.first - 1].is("=")) return true;
  }
  return suggests_random_bits(receiver) || statement_suggests_random_bits(index);
}

/// For a macro like `#define AT(row, col) ((row) * width + (col))`, whose uses decide.
ValueFlow::Fate ValueFlow::fate_in_macro(int star) const {
  const TokenRange sum = sum_around(tokens_, star);
  const int parameters = tokens_.partner(sum.first - 2);
  const bool is_whole_body = tokens_.directive_at(parameters - 3) == "define" &&
                             tokens_.end_of_directive(star) == sum.last + 1;
  if (!is_whole_body || may_undo_wrap(tokens_, sum, star)) return Fate::unknown;
  for (int i = sum.last; i < tokens_.size(); ++i) {
    // There it may be the preprocessor that does the arithmetic.
    if (tokens_[i].directive != 0 && tokens_[i].is(tokens_[parameters - 1].text))
      return Fate::unknown;
  }
  return fate_in_variable(parameters - 1, sum.last, 1);
}

/// Follows the operand or operator at `index` outwards, through one pair of parentheses at a time.
ValueFlow::Fate ValueFlow::fate_of(int index, int variables_left) const {
  Fate fate = Fate::unknown;
  TokenRange sum;
  for (int at = index;; at = sum.first - 1) {
    sum = sum_around(tokens_, at);
    if (may_undo_wrap(tokens_, sum, at) || is_overwritten(tokens_, sum.last - 1)) {
      return Fate::unknown;
    }
    fate = std::max(fate, fate_within(sum, at));
    if (fate == Fate::measure) return fate;
    const int open = sum.first - 1;
    if (tokens_.partner(open) != sum.last) break;
    if (tokens_[open].is("[")) return Fate::measure;
    const bool only_groups =
        !tokens_[open - 1].is_name() && !tokens_[open - 1].is_one_of({")", ">"});
    if (!only_groups && fate_of_cast(open) == Fate::unknown) break;
    if (!only_groups) fate = std::max(fate, Fate::widened);
  }

  const int receiver = receiver_of(sum);
  if (kind_at(receiver) == NameKind::pointer && tokens_[receiver + 1].is("+")) return Fate::measure;
  if (is_wide(receiver)) fate = std::max(fate, Fate::widened);
  if (is_narrow(kind_at(receiver)) && variables_left > 0) {
    fate = std::max(fate, fate_in_variable(receiver, sum.last, variables_left));
  }
  return fate == Fate::widened && is_generator(index, sum) ? Fate::unknown : fate;
}

}  // namespace ladder::cpu_device
