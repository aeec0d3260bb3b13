// The compiler checks array indices, alignment and signed arithmetic inline, and calls these when a
// check fails. They take the place of UndefinedBehaviorSanitizer's, whose data layout they share.
#include <fmt/core.h>
#include <ladder/arithmetic.h>
#include <ladder/warp.h>

#include <cctype>
#include <cstdlib>
#include <string>

#include "cpu_device/runtime/execution/kernel_access.hpp"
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

struct AlignmentCheck : TypedCheck {
  std::uint8_t alignment_log2;
};

namespace {

std::string who_runs() {
  return running_thread == nullptr ? "The host" : running_thread->launch->name_of(*running_thread);
}

/// Stops the kernel, or in host code the process.
[[noreturn]] void stop(Kind kind, const std::string& message, cudaError_t fault) {
  report(kind, here(), message);
  if (running_thread != nullptr) Scheduler::abandon(fault);
  end_process(1);
}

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

bool is_news(Address site) {
  const bool is_undefined_anyway = running_thread != nullptr && running_thread->undefined.happened;
  return !is_undefined_anyway && is_first_at(Kind::overflow, site);
}

void report_too_wide(const std::string& calculation, int bits, const std::string& type_name) {
  report(Kind::overflow, here(),
         fmt::format("{} computes {}, which does not fit in {} bits ({}).\n"
                     "The operands' type decides, not the variable that takes the result. Which "
                     "should be widened first?",
                     who_runs(), calculation, bits, type_name));
}

void report_overflow(const TypedCheck& check, Address left, const char* operation, Address right) {
  if (!is_news(to_address(&check))) return;
  const TypeDescriptor& type = *check.type;
  report_too_wide(fmt::format("{} {} {}", type.value_text(left), operation, type.value_text(right)),
                  type.bits(), type.plain_name());
}

}  // namespace

void report_wrapped_product(long long left, long long right, int bits, const char* type_name) {
  if (!is_news(LADDER_CALLER.outer().site)) return;
  report_too_wide(fmt::format("{} * {}", left, right), bits, type_name);
}

void report_truncated_size(long long bytes) {
  if (!is_news(LADDER_CALLER.outer().site)) return;
  report(Kind::overflow, here(),
         fmt::format("{} stores a size of {} in a 32-bit variable, which cannot hold it.\n"
                     "Which type does sizeof give, and cudaMalloc take?",
                     who_runs(), bytes));
}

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
  stop(right == 0 ? Kind::crash : Kind::overflow,
       fmt::format(
           "{} divides {} by {}, which has no integer result.\nWhere does the divisor come from?",
           who_runs(), check->type->value_text(left), check->type->value_text(right)),
       cudaErrorLaunchFailure);
}

/// A warning, since some code drops the result, or relies on what one processor makes of it.
void __ubsan_handle_shift_out_of_bounds(const ShiftCheck* check, Address /*value*/, Address count) {
  if (!is_news(to_address(check))) return;
  const TypeDescriptor& type = *check->type;
  report(Kind::overflow, here(),
         fmt::format("{} shifts a value of {} bits ({}) by {}. C++ defines only 0 to {}, and CPUs "
                     "and GPUs differ beyond that.\nThe left operand's type decides. Should it be "
                     "wider, as 1ULL is, or does this count need a case of its own?",
                     who_runs(), type.bits(), type.plain_name(),
                     check->count_type->value_text(count), type.bits() - 1),
         Severity::warning);
}

void __ubsan_handle_out_of_bounds(const IndexCheck* check, Address index) {
  stop(Kind::out_of_bounds,
       fmt::format("{} uses index {} in {}, which is outside its {}.\nWhat is the range of that "
                   "index, over all threads and all iterations?",
                   who_runs(), check->index_type->value_text(index),
                   indexed_expression(check->location), check->type->plain_name()),
       cudaErrorIllegalAddress);
}

void __ubsan_handle_type_mismatch_v1(const AlignmentCheck* check, Address address) {
  if (running_thread == nullptr) return;
  check_alignment(*running_thread, address, size_t{1} << check->alignment_log2,
                  "a " + check->type->plain_name());
}

[[noreturn]] void ladder_assert_fail(const char* condition, const char* /*file*/, unsigned /*line*/,
                                     const char* /*function*/) {
  stop(Kind::crash, fmt::format("{} fails assert({}).", who_runs(), condition), cudaErrorAssert);
}
}

}  // namespace ladder::cpu_device

void __trap() {
  namespace device = ladder::cpu_device;
  device::stop(ladder::Kind::crash, device::who_runs() + " calls __trap().",
               cudaErrorLaunchFailure);
}
