#include "common/source/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace ladder {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

class Scanner {
 public:
  explicit Scanner(std::string_view source) : source_(source) {}

  /// At the end of the source, a token of kind `none` that holds the last gap.
  Token next() {
    Token token;
    token.gap = consume([&] { skip_gap(); });
    token.line = line_;
    if (starts_line_ && peek() == '#') directive_ = line_;
    starts_line_ = false;
    token.directive = directive_;
    token.text = consume([&] { token.kind = skip_token(); });

    return token;
  }

 private:
  char peek(size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool at_end() const { return at_ >= source_.size(); }
  bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }

  template <typename Skip>
  std::string_view consume(Skip skip) {
    const size_t start = at_;
    skip();
    const std::string_view text = source_.substr(start, at_ - start);
    line_ += static_cast<int>(std::count(text.begin(), text.end(), '\n'));
    return text;
  }

  void skip_past(std::string_view end) {
    const size_t found = source_.find(end, at_);
    at_ = found == std::string_view::npos ? source_.size() : found + end.size();
  }

  bool skip_line_splice() {
    if (!sees("\\\n") && !sees("\\\r\n")) return false;
    skip_past("\n");
    return true;
  }

  void skip_line_comment() {
    while (!at_end() && peek() != '\n') {
      if (!skip_line_splice()) ++at_;
    }
  }

  void skip_gap() {
    while (!at_end()) {
      if (peek() == '\n') {
        starts_line_ = true;
        directive_ = 0;
        ++at_;
      } else if (std::isspace(static_cast<unsigned char>(peek())) != 0) {
        ++at_;
      } else if (sees("//")) {
        skip_line_comment();
      } else if (sees("/*")) {
        at_ += 2;
        skip_past("*/");
      } else if (!skip_line_splice()) {
        return;
      }
    }
  }

  /// A quote that is not closed on its line ends there, as in text under `#if 0`.
  void skip_quoted() {
    const char quote = source_[at_++];
    while (!at_end() && peek() != quote && peek() != '\n') {
      if (!skip_line_splice()) at_ = std::min(at_ + (peek() == '\\' ? 2 : 1), source_.size());
    }
    if (peek() == quote) ++at_;
  }

  void skip_raw_string() {
    const size_t delimiter = at_ + 1;
    skip_past("(");
    if (at_end()) return;
    skip_past(')' + std::string(source_.substr(delimiter, at_ - 1 - delimiter)) + '"');
  }

  TokenKind skip_word_or_raw_string() {
    const size_t start = at_;
    while (is_word_character(peek())) ++at_;
    const std::string_view word = source_.substr(start, at_ - start);
    const bool raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
    if (!raw || peek() != '"') return TokenKind::word;
    skip_raw_string();
    return TokenKind::literal;
  }

  TokenKind skip_token() {
    if (at_end()) return TokenKind::none;
    if (is_digit(peek())) {
      while (is_word_character(peek()) || peek() == '.' ||
             (peek() == '\'' && is_word_character(peek(1)))) {
        ++at_;
      }
      return TokenKind::number;
    }
    if (is_word_character(peek())) return skip_word_or_raw_string();
    if (peek() == '"' || peek() == '\'') {
      skip_quoted();
      return TokenKind::literal;
    }
    at_ += sees("::") || sees("->") || sees("##") ? 2 : 1;
    return TokenKind::punctuation;
  }

  std::string_view source_;
  size_t at_ = 0;
  int line_ = 1;
  int directive_ = 0;
  bool starts_line_ = true;
};

}  // namespace

bool Token::is_one_of(std::initializer_list<std::string_view> spellings) const {
  return std::find(spellings.begin(), spellings.end(), text) != spellings.end();
}

bool Token::is_name() const {
  return is_word() &&
         !is_one_of({"if", "else", "for", "while", "do", "switch", "case", "return", "new",
                     "delete", "throw", "sizeof", "operator", "const", "constexpr", "volatile"});
}

Tokens::Tokens(std::string_view source) {
  Scanner scanner(source);
  Token token = scanner.next();
  for (; token.kind != TokenKind::none; token = scanner.next()) tokens_.push_back(token);

  pair_brackets();
}

// Each kind of bracket is paired by itself, and a directive's apart from the code around it, so
// that a brace which two branches of an #if both open does not upset the parentheses.
void Tokens::pair_brackets() {
  partners_.assign(tokens_.size(), -1);
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    std::vector<int> open_in_code;
    std::vector<int> open_in_directive;
    for (int i = 0; i < size(); ++i) {
      if ((*this)[i].directive != (*this)[i - 1].directive) open_in_directive.clear();
      std::vector<int>& open = tokens_[i].directive == 0 ? open_in_code : open_in_directive;
      if (tokens_[i].is(pair.substr(0, 1))) {
        open.push_back(i);
      } else if (tokens_[i].is(pair.substr(1)) && !open.empty()) {
        partners_[i] = open.back();
        partners_[open.back()] = i;
        open.pop_back();
      }
    }
  }
}

const Token& Tokens::operator[](int index) const {
  static const Token outside;
  return index >= 0 && index < size() ? tokens_[index] : outside;
}

int Tokens::partner(int index) const {
  return index >= 0 && index < size() ? partners_[index] : -1;
}

int Tokens::skip(int index) const { return std::max(index, partner(index)) + 1; }

int Tokens::skip_to(int index, std::initializer_list<std::string_view> spellings) const {
  while (index < size() && !(*this)[index].is_one_of(spellings)) index = skip(index);
  return index;
}

std::string_view Tokens::directive_at(int index) const {
  const int directive = (*this)[index].directive;
  const bool starts = directive != 0 && (*this)[index - 1].directive != directive;
  return starts && (*this)[index + 1].directive == directive ? (*this)[index + 1].text : "";
}

int Tokens::end_of_directive(int index) const {
  int end = index + 1;
  while (end < size() && tokens_[end].directive == (*this)[index].directive) ++end;
  return end;
}

std::vector<TokenRange> Tokens::split_at_commas(TokenRange range) const {
  std::vector<TokenRange> pieces;
  int first = range.first;
  for (int i = first; i < range.last; i = skip(i)) {
    if (!tokens_[i].is(",")) continue;
    pieces.push_back({first, i});
    first = i + 1;
  }
  if (first < range.last) pieces.push_back({first, range.last});
  return pieces;
}

std::string Tokens::spelling(TokenRange range) const {
  std::string text;
  for (int i = range.first; i < range.last; ++i) text += (*this)[i].text;
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') literal += '\\';
    literal += c == '\n' ? 'n' : c;
  }
  return literal + '"';
}

}  // namespace ladder
