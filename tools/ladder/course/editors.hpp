/// @file
/// A workspace's `compile_commands.json`, which tells an editor how to read the lessons' files.
#pragma once

#include "tools/ladder/course/course.hpp"

namespace ladder {

void write_editor_commands(const Course& course);

/// Brings that file up to date, since it names folders of a course that may have moved or changed.
/// Entries for other files stay. A file that is missing, damaged or read-only is left as it is.
void refresh_editor_commands(const Course& course);

}  // namespace ladder
