#include "cpu_device/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

namespace ladder::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

template <typename Number, typename... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end();
}

std::optional<Operand> number_from(std::string_view text) {
  Operand number;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '0';
  int base = text[0] == '0' ? 8 : 10;
  if (prefix == 'x' || prefix == 'f' || prefix == 'd' || prefix == 'b') {
    base = prefix == 'b' ? 2 : 16;
    text.remove_prefix(2);
    if (prefix == 'f') number.kind = Operand::Kind::single;
    if (prefix == 'd') number.kind = Operand::Kind::real;
  } else if (double real = 0; text.find_first_of(".eE") != std::string_view::npos) {
    if (!read_whole(text, real)) return std::nullopt;
    return Operand{.kind = Operand::Kind::real, .value = std::bit_cast<std::uint64_t>(real)};
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  return read_whole(text, number.value, base) ? std::optional(number) : std::nullopt;
}

}  // namespace

size_t Lexer::skip_comment(size_t at) const {
  if (text_[at] != '/' || at + 1 == text_.size()) return at;
  if (text_[at + 1] == '/') return std::min(text_.find('\n', at), text_.size());
  if (text_[at + 1] != '*') return at;
  return std::min(text_.find("*/", at + 2), text_.size() - 2) + 2;
}

size_t Lexer::skip_string(size_t at) const {
  if (text_[at] != '"') return at;
  for (++at; at < text_.size() && text_[at] != '"';) at += text_[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text_.size());
}

/// A directive ends at the next dot, since inline PTX may say `.reg.b32`.
size_t Lexer::skip_word(size_t at) const {
  const char first = text_[at];
  if (!starts_name(first) && !is_digit(first) && first != '.') return at;
  for (++at; at < text_.size(); ++at) {
    const char c = text_[at];
    const bool signs_exponent = is_digit(first) && (c == '-' || c == '+') &&
                                (text_[at - 1] | 0x20) == 'e' && text_[next_ + 1] <= '9';
    if (c == ':' && text_.substr(at, 2) == "::") {
      ++at;
    } else if (c == '%' ||
               !(starts_name(c) || is_digit(c) || (c == '.' && first != '.') || signs_exponent)) {
      break;
    }
  }
  return at;
}

std::string_view Lexer::take() {
  while (next_ < text_.size()) {
    const bool is_space = static_cast<unsigned char>(text_[next_]) <= ' ';
    const size_t after = is_space ? next_ + 1 : skip_comment(next_);
    if (after == next_) break;
    next_ = after;
  }
  if (next_ == text_.size()) return std::exchange(token_, {});
  const size_t start = next_;
  next_ = std::max({skip_word(start), skip_string(start), start + 1});
  return std::exchange(token_, text_.substr(start, next_ - start));
}

bool Lexer::at_name() const { return !at_end() && starts_name(token_[0]); }
bool Lexer::at_number() const { return !at_end() && is_digit(token_[0]); }

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail('\'' + std::string(token) + '\'');
}

std::string_view Lexer::take_name() {
  if (!at_name()) fail("a name");
  return take();
}

Operand Lexer::take_number() {
  const std::optional<Operand> number = at_number() ? number_from(token_) : std::nullopt;
  if (!number) fail("a number");
  take();
  return *number;
}

std::string_view Lexer::take_block() {
  if (token_ != "{") fail("'{'");
  const size_t start = next_;
  for (size_t depth = 1; depth > 0;) {
    if (next_ == text_.size()) fail("a matching '}'");
    const char c = text_[next_];
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    next_ = std::max({skip_comment(next_), skip_string(next_), next_ + 1});
  }
  const std::string_view inside = text_.substr(start, next_ - 1 - start);
  take();
  return inside;
}

void Lexer::fail(const std::string& expected) const {
  constexpr size_t most_shown = 40;
  const std::string found =
      at_end() ? "the end" : '\'' + std::string(token_.substr(0, most_shown)) + '\'';
  throw Error("PTX that has " + found + " where " + expected + " is due");
}

}  // namespace ladder::ptx
