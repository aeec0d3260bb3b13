// The compiler checks host code's array indices and signed arithmetic inline, and calls these when
// a check fails. They take the place of UndefinedBehaviorSanitizer's, whose data layout they share.
#include <fmt/core.h>

#include <cctype>
#include <cstdlib>
#include <string>

#include "cpu_device/runtime/checks/shared_faults.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

struct SourceLocation {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

struct TypeDescriptor {
  std::uint16_t kind;
  std::uint16_t info;  ///< For an integer: twice the logarithm of its bits, plus 1 if it is signed.
  char name[1];        ///< In quotes, and as long as it needs to be.

  int bits() const { return 1 << (info >> 1); }

  std::string plain_name() const {
    const std::string quoted = static_cast<const char*>(name);
    return quoted.substr(1, quoted.size() - 2);
  }

  std::string value_text(Address value) const {
    if (bits() > 64) return "a 128-bit number";
    if ((info & 1) == 0) return std::to_string(value);
    const int unused_bits = 64 - bits();
    return std::to_string(static_cast<std::int64_t>(value << unused_bits) >> unused_bits);
  }
};

struct TypedCheck {
  SourceLocation location;
  const TypeDescriptor* type;
};

struct IndexCheck : TypedCheck {
  const TypeDescriptor* index_type;
};

struct ShiftCheck : TypedCheck {
  const TypeDescriptor* count_type;
};

namespace {

/// The expression that ends at the compiler's column, which is that of an index's `]`.
std::string indexed_expression(const SourceLocation& location) {
  const std::string line = Place{location.file, static_cast<int>(location.line)}.source();
  if (location.column < 1 || location.column > line.size() || line[location.column - 1] != ']') {
    return "an array";
  }
  size_t start = location.column;
  for (int depth = 0; start > 0; --start) {
    const char c = line[start - 1];
    const bool in_name = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
    if (depth == 0 && c != ']' && !in_name) break;
    depth += c == ']' ? 1 : c == '[' ? -1 : 0;
  }
  return line.substr(start, location.column - start);
}

void report_overflow(const TypedCheck& check, Address left, const char* operation, Address right) {
  if (!is_first_at(Kind::overflow, to_address(&check))) return;
  const TypeDescriptor& type = *check.type;
  report_too_wide(here(),
                  fmt::format("{} {} {}", type.value_text(left), operation, type.value_text(right)),
                  type.bits(), type.plain_name());
}

}  // namespace

extern "C" {

void __ubsan_handle_add_overflow(const TypedCheck* check, Address left, Address right) {
  report_overflow(*check, left, "+", right);
}

void __ubsan_handle_sub_overflow(const TypedCheck* check, Address left, Address right) {
  report_overflow(*check, left, "-", right);
}

void __ubsan_handle_mul_overflow(const TypedCheck* check, Address left, Address right) {
  report_overflow(*check, left, "*", right);
}

void __ubsan_handle_negate_overflow(const TypedCheck* check, Address value) {
  report_overflow(*check, 0, "-", value);
}

void __ubsan_handle_divrem_overflow(const TypedCheck* check, Address left, Address right) {
  stop_at_division(check->type->value_text(left), check->type->value_text(right));
}

void __ubsan_handle_shift_out_of_bounds(const ShiftCheck* check, Address /*value*/, Address count) {
  if (!is_first_at(Kind::overflow, to_address(check))) return;
  warn_of_long_shift(here(), check->type->bits(), check->type->plain_name(),
                     check->count_type->value_text(count));
}

void __ubsan_handle_out_of_bounds(const IndexCheck* check, Address index) {
  stop_at_subscript(check->index_type->value_text(index), indexed_expression(check->location),
                    check->type->plain_name());
}

[[noreturn]] void ladder_assert_fail(const char* condition, const char* /*file*/, unsigned /*line*/,
                                     const char* /*function*/) {
  stop_at_assertion(condition);
}
}

}  // namespace ladder::cpu_device
