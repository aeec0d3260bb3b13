/// @file
/// Host code's locals have no hooks, so g++'s warnings stand in.
#pragma once

#include <optional>
#include "common/report/finding.hpp"

namespace ladder::toolchain {

/// The fault, if the warning is of an unset local and is no mere guess.
std::optional<Finding> unset_local_behind(const Finding& warning);

}  // namespace ladder::toolchain
