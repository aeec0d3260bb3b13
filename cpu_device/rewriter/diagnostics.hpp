/// @file
/// What the compiler's messages about a rewritten file mean.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/report/finding.hpp"

namespace ladder::cpu_device {

/// The feature's name, if compiling failed on valid CUDA that the CPU device lacks.
std::optional<std::string> unsupported_feature(std::string_view compiler_output);

/// The same output, with errors about a launch's arguments put in terms of the launch as written.
std::string with_plain_launch_errors(const std::string& compiler_output);

/// The findings in the output of `g++ -O1 -Wuninitialized -Wmaybe-uninitialized`.
std::vector<Finding> uninitialized_locals(std::string_view compiler_output);

}  // namespace ladder::cpu_device
