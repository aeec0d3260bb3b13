/// @file
/// A last look through a handout for what must not be in it.
#pragma once

#include <filesystem>
#include <string>

#include "tools/ladder/course/course.hpp"

namespace ladder::handout {

/// Searches every file in `folder` for `private_seed`, and for passages of any lesson's solution or
/// walk-through, whatever their spacing and comments. It cannot see one that has been reworded.
/// @throws toolchain::SetupError, naming the file and the line.
void require_no_leak(const std::filesystem::path& folder, const Course& course,
                     const std::string& private_seed);

}  // namespace ladder::handout
