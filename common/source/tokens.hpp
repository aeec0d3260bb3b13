/// @file
/// C++ source as a list of tokens.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

enum class TokenKind { none, word, number, literal, punctuation };

struct Token {
  TokenKind kind = TokenKind::none;
  std::string_view gap;   ///< The spaces and comments before it.
  std::string_view text;  ///< As written. Punctuation is one character, or `::`, `->` or `##`.
  int line = 0;
  int directive = 0;  ///< The line on which its preprocessor directive starts, or 0.

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_one_of(std::initializer_list<std::string_view> spellings) const;
  bool is_word() const { return kind == TokenKind::word; }
  /// A word that can name a variable, a function or a type.
  bool is_name() const;
};

/// The tokens from `first` up to, but not including, `last`.
struct TokenRange {
  int first = 0;
  int last = 0;
};

class Tokens {
 public:
  /// `source` must outlive the tokens. Any bytes are accepted.
  explicit Tokens(std::string_view source);

  int size() const { return static_cast<int>(tokens_.size()); }

  /// Outside the list there are only tokens of kind `none`.
  const Token& operator[](int index) const;

  /// The bracket that pairs with the one at `index`, among (), [] and {}; -1 if none does.
  int partner(int index) const;

  /// The next token, or if `index` opens a bracket, the one after its partner.
  int skip(int index) const;

  /// The first of `spellings` from `index` on, outside brackets that open there; or the end.
  int skip_to(int index, std::initializer_list<std::string_view> spellings) const;

  /// "include" if `#include` starts at `index`; empty if no directive does.
  std::string_view directive_at(int index) const;

  /// The first token after the directive that holds `index`.
  int end_of_directive(int index) const;

  /// The pieces of `range` between the commas that no bracket encloses.
  std::vector<TokenRange> split_at_commas(TokenRange range) const;

  /// The tokens' text with nothing between them.
  std::string spelling(TokenRange range) const;

 private:
  void pair_brackets();

  std::vector<Token> tokens_;
  std::vector<int> partners_;
};

/// `text` as a C++ string literal.
std::string string_literal(std::string_view text);

}  // namespace ladder
