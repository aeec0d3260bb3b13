/// @file
/// How `grade` and `merge` end.
#pragma once

#include <vector>

#include "tools/classroom/store/store.hpp"
#include "tools/ladder/commands/commands.hpp"

namespace ladder {

/// Reads the gradebook and the marks, so that a mistake in them shows before the long work does.
/// @throws toolchain::SetupError, also for a gradebook that has none of `students`.
void check_instructors_files(const Options& options,
                             const std::vector<classroom::Student>& students);

/// Writes the reports, prints what needs the instructor's attention, and returns the exit status.
int report_class(const Options& options, const std::vector<classroom::StudentRecord>& records,
                 classroom::Store& store);

}  // namespace ladder
