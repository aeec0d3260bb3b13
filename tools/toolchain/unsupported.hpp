/// @file
/// Tells valid CUDA that the CPU device lacks from mistakes, so that it is refused by name.
#pragma once

#include <string>
#include "common/report/finding.hpp"

namespace ladder::toolchain {

/// What an error of nvcc's shows to be lacking, or an empty string.
std::string feature_behind(const Finding& error);

/// The same for a function that the linker did not find.
std::string feature_of_symbol(const std::string& symbol);

}  // namespace ladder::toolchain
