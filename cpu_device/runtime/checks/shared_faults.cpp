#include "cpu_device/runtime/checks/shared_faults.hpp"

#include <fmt/core.h>
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

std::string who_runs() {
  const std::optional<KernelThread> thread = current_kernel_thread();
  return thread ? thread->name() : "The host";
}

void stop_running(Kind kind, const std::string& message, cudaError_t fault) {
  report(kind, here(), message);
  if (current_kernel_thread()) abandon_launch(fault);
  end_process(1);
}

void stop_at_assertion(const std::string& condition) {
  stop_running(Kind::crash, fmt::format("{} fails assert({}).", who_runs(), condition),
               cudaErrorAssert);
}

void stop_at_division(const std::string& dividend, const std::string& divisor) {
  stop_running(
      divisor == "0" ? Kind::crash : Kind::overflow,
      fmt::format(
          "{} divides {} by {}, which has no integer result.\nWhere does the divisor come from?",
          who_runs(), dividend, divisor),
      cudaErrorLaunchFailure);
}

void stop_at_subscript(const std::string& index, const std::string& expression,
                       const std::string& type) {
  stop_running(
      Kind::out_of_bounds,
      fmt::format("{} uses index {} in {}, which is outside its {}.\nWhat is the range of that "
                  "index, over all threads and all iterations?",
                  who_runs(), index, expression, type),
      cudaErrorIllegalAddress);
}

void report_too_wide(const Place& place, const std::string& calculation, int bits,
                     const std::string& type) {
  report(Kind::overflow, place,
         fmt::format("{} computes {}, which does not fit in {} bits ({}).\n"
                     "The operands' type decides, not the variable that takes the result. Which "
                     "should be widened first?",
                     who_runs(), calculation, bits, type));
}

/// A warning, since some code drops the result, or relies on what one processor makes of it.
void warn_of_long_shift(const Place& place, int bits, const std::string& type,
                        const std::string& count) {
  report(Kind::overflow, place,
         fmt::format("{} shifts a value of {} bits{} by {}. C++ defines only 0 to {}, and CPUs "
                     "and GPUs differ beyond that.\nThe left operand's type decides. Should it be "
                     "wider, as 1ULL is, or does this count need a case of its own?",
                     who_runs(), bits, type.empty() ? "" : " (" + type + ")", count, bits - 1),
         Severity::warning);
}

}  // namespace ladder::cpu_device
