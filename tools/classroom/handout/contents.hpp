/// @file
/// What goes into the students' repository.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/ladder/course/course.hpp"

namespace ladder::handout {

/// Writes the tools, the guides and `lessons` with fresh starters in `folder`.
///
/// Files are taken by lists of what is wanted, so that a backup, a build product or the answer that
/// an instructor typed into `lessons/` cannot come along.
void assemble(const Course& course, const std::vector<Lesson>& lessons,
              const std::filesystem::path& folder);

/// The front page of such a folder.
std::string readme_for(const std::vector<Lesson>& lessons);

}  // namespace ladder::handout
