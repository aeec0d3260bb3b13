/// @file
/// Where the value of a 32-bit product ends up. Unsigned arithmetic may wrap, and hashes and
/// generators rely on that, so only its use tells whether a wrap is a fault.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "cpu_device/rewriter/name_kinds.hpp"

namespace ladder::cpu_device {

class ValueFlow {
 public:
  explicit ValueFlow(const Tokens& tokens);

  /// Whether the product of the `*` at `star` becomes a position, a size, a divisor or a wider
  /// number, with nothing on the way that shuffles or drops bits.
  bool must_not_wrap(int star) const;

 private:
  /// In rising order of how certain it is that a wrap does harm.
  enum class Fate { unknown, widened, measure };

  NameKind kind_at(int index) const;
  bool is_wide(int index) const;
  bool is_signed_product(int star) const;
  Fate fate_of(int index, int variables_left) const;
  Fate fate_within(TokenRange sum, int index) const;
  Fate fate_of_cast(int open) const;
  Fate fate_in_variable(int name, int after, int variables_left) const;
  Fate fate_in_macro(int star) const;
  int parameter_for(TokenRange argument) const;
  int receiver_of(TokenRange sum) const;
  bool is_generator(int index, TokenRange whole_sum) const;
  bool statement_suggests_random_bits(int index) const;

  const Tokens& tokens_;
  std::vector<NameKind> kinds_;
  std::map<std::string_view, int> first_mentions_;  ///< Of functions.
  std::set<std::string_view> random_constants_;     ///< Names for numbers such as 1664525.
};

}  // namespace ladder::cpu_device
