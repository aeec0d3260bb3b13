/// @file
/// Fills a student's workspace from the course.
#pragma once

#include <vector>

#include "tools/ladder/course/course.hpp"

namespace ladder {

/// `Course::find()`, with the workspace's settings for editors brought up to date.
Course open_course();

/// Copies whatever a separate workspace lacks of the pages, figures and headers of `lessons`, and
/// of the guides that they link to. It replaces nothing, and copies no `.cu` file, no `solution/`
/// and no `check/`. Links to what was not copied become plain words.
void furnish_workspace(const Course& course, const std::vector<Lesson>& lessons);

}  // namespace ladder
