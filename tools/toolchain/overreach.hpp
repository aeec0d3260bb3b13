/// @file
/// Finds what an answer uses that no answer needs: files, the environment, other processes, raw
/// system calls and the grader's own symbols. `ladder grade` sets such an answer aside for review.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/report/finding.hpp"

namespace ladder::toolchain {

/// A warning that lists them, or nothing.
std::optional<Finding> find_overreach(const std::filesystem::path& object);

}  // namespace ladder::toolchain
