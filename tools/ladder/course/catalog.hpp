/// @file
/// Finds the lessons: the course's, and those in the folder that `LADDER_LESSONS` names.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/ladder/course/lesson.hpp"

namespace ladder {

/// In the order of their numbers.
/// @throws toolchain::SetupError for a badly named folder, two lessons with one number or one
/// file name, or a mistake in a lesson's files.
std::vector<Lesson> load_lessons(const std::filesystem::path& course);

}  // namespace ladder
