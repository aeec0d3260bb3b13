/// @file
/// Checks for the 32-bit overflows that C++ defines, and that the compiler therefore lets pass. The
/// rewriter adds them where a wrap cannot be meant:
///
///     size_t start = row * Product::watched * width;
///     int bytes = byte_count<INT_MAX>(count * sizeof(float));
///
/// Both keep the expression's type and value, and a constant stays a constant.
#pragma once

#include <limits.h>

#include <type_traits>

#include "qualifiers.h"

namespace ladder::cpu_device {

void report_wrapped_product(long long left, long long right, int bits, const char* type_name);
void report_truncated_size(long long bytes);

enum class Product { watched };

/// A 32-bit left operand that waits for its right one.
template <typename Number>
struct Factor {
  Number value;
};

template <typename Number>
constexpr bool is_32_bit = std::is_same_v<Number, int> || std::is_same_v<Number, unsigned>;

template <typename Left, typename = std::enable_if_t<std::is_scalar_v<Left>>>
LADDER_UNCHECKED constexpr auto operator*(Left left, Product /*marker*/) {
  if constexpr (is_32_bit<Left>) {
    return Factor<Left>{left};
  } else {
    return left;
  }
}

template <typename Left, typename = std::enable_if_t<std::is_class_v<std::decay_t<Left>>>>
LADDER_UNCHECKED constexpr Left&& operator*(Left&& left, Product /*marker*/) {
  return static_cast<Left&&>(left);
}

/// An unsigned factor with its top bit set is a negative number or a hash's constant, and meant to
/// wrap. This runs in inner loops, where a call costs less than the hooks of inlined code would.
template <typename Left, typename Right, std::enable_if_t<std::is_integral_v<Right>, int> = 0>
LADDER_UNCHECKED constexpr auto operator*(Factor<Left> left, Right right) {
  decltype(left.value * right) product = 0;
  if (!__builtin_mul_overflow(left.value, right, &product)) return product;
  if (std::is_signed_v<decltype(product)>) {
    report_wrapped_product(left.value, right, 8 * sizeof product, "signed");
  } else if (sizeof product == 4 && static_cast<int>(left.value | right) >= 0) {
    report_wrapped_product(left.value, right, 32, "unsigned");
  }
  return product;
}

template <typename Left, typename Right,
          std::enable_if_t<std::is_scalar_v<Right> && !std::is_integral_v<Right>, int> = 0>
LADDER_INLINE constexpr auto operator*(Factor<Left> left, Right right) {
  return left.value * right;
}

template <typename Left, typename Right,
          typename = std::enable_if_t<std::is_class_v<std::decay_t<Right>>>>
LADDER_INLINE constexpr auto operator*(Factor<Left> left, Right&& right) {
  return left.value * static_cast<Right&&>(right);
}

template <long long Largest, typename Number>
LADDER_UNCHECKED constexpr Number byte_count(Number bytes) {
  if constexpr (std::is_integral_v<Number>) {
    if (static_cast<long long>(bytes) > Largest) report_truncated_size(bytes);
  }
  return bytes;
}

}  // namespace ladder::cpu_device
