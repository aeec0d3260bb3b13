/// @file
/// PTX text, a token at a time.
#pragma once

#include <string>
#include <string_view>

#include "cpu_device/ptx/module.hpp"

namespace ladder::ptx {

/// A token is a name such as `ld.global.f32` or `%tid.x`, a directive such as `.reg`, a number, a
/// string, or one other character.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { take(); }

  /// Empty at the end.
  std::string_view peek() const { return token_; }
  std::string_view take();

  bool at_end() const { return token_.empty(); }
  bool at_name() const;
  bool at_number() const;
  bool at_directive() const { return token_.starts_with('.'); }

  /// Takes the token if it is this one.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view take_name();
  Operand take_number();

  /// What stands between the braces that open here.
  std::string_view take_block();

  [[noreturn]] void fail(const std::string& expected) const;

 private:
  /// Each returns the position after what it skips, which may be nothing.
  size_t skip_comment(size_t at) const;
  size_t skip_string(size_t at) const;
  size_t skip_word(size_t at) const;

  std::string_view text_;
  std::string_view token_;
  size_t next_ = 0;
};

}  // namespace ladder::ptx
