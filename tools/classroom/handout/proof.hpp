/// @file
/// Tries a handout as a student would.
#pragma once

#include <filesystem>
#include <string>

#include "tools/ladder/grading/transcript.hpp"

namespace ladder::handout {

/// Builds a copy of `folder` with `make`, and checks that every step of every lesson compiles and
/// says "not started". Returns the device that it was checked on.
/// @throws toolchain::SetupError if not.
std::string prove(const std::filesystem::path& folder, const ProgressHandler& on_progress);

}  // namespace ladder::handout
