/// @file
/// What `list`, `watch` and `hint` say about the order of the lessons.
#pragma once

#include <string>
#include <vector>

#include "tools/ladder/course/paths.hpp"

namespace ladder {

/// "02 03".
std::string numbers_text(const std::vector<const Lesson*>& lessons);

/// A table of the paths, and how to choose one. Empty if the course has none.
std::string paths_text(const Course& course);

/// A line about the lessons that `lesson` builds on and that have not passed, if there are any.
std::string foundations_text(const Course& course, const Lesson& lesson);

/// For when no lesson of `path` is left. It has no line ending.
std::string finished_text(const Path& path);

}  // namespace ladder
