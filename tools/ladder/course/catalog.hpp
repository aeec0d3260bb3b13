/// @file
/// Finds the lessons: the course's, and those in the folder that `LADDER_LESSONS` names.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/ladder/course/lesson.hpp"

namespace ladder {

/// The folders in `parent` that have a `lesson.yaml`.
/// @throws toolchain::SetupError for one that is badly named.
std::vector<std::filesystem::path> lesson_folders_in(const std::filesystem::path& parent);

/// In the order of their numbers.
/// @throws toolchain::SetupError for a badly named folder, two lessons with one number or one
/// file name, or a mistake in a lesson's files.
std::vector<Lesson> load_lessons(const std::filesystem::path& course);

}  // namespace ladder
