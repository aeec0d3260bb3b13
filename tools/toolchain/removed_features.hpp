/// @file
/// What CUDA 13 removed, of which books and older courses are full.
#pragma once

#include "common/report/finding.hpp"

namespace ladder::toolchain {

/// If nvcc's error is about such a thing, adds what takes its place.
void name_replacement(Finding& error);

}  // namespace ladder::toolchain
