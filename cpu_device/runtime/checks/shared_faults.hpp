/// @file
/// What is said of faults that host code and kernels both make.
#pragma once

#include <string>
#include "common/report/finding.hpp"
#include "cpu_device/runtime/checks/kernel_thread.hpp"

namespace ladder::cpu_device {

/// "The host", or the running thread's name.
std::string who_runs();

/// These stop the kernel, or in host code the process.
[[noreturn]] void stop_running(Kind kind, const std::string& message, cudaError_t fault);
[[noreturn]] void stop_at_assertion(const std::string& condition);
[[noreturn]] void stop_at_division(const std::string& dividend, const std::string& divisor);
[[noreturn]] void stop_at_subscript(const std::string& index, const std::string& expression,
                                    const std::string& type);

void report_too_wide(const Place& place, const std::string& calculation, int bits,
                     const std::string& type);

/// `type` may be empty.
void warn_of_long_shift(const Place& place, int bits, const std::string& type,
                        const std::string& count);

}  // namespace ladder::cpu_device
