/// @file
/// How `grade` and `merge` end.
#pragma once

#include <optional>
#include <vector>

#include "tools/classroom/reports/gradebook.hpp"
#include "tools/classroom/store.hpp"
#include "tools/ladder/commands/commands.hpp"

namespace ladder {

/// The one that `--gradebook` names, if any. It must have some of `students`.
std::optional<classroom::Gradebook> open_gradebook(const Options& options,
                                                   const std::vector<classroom::Student>& students);

/// Writes the reports, prints what needs the instructor's attention, and returns the exit status.
int report_class(classroom::Store& store, const classroom::Terms& terms,
                 std::vector<classroom::Result> results,
                 std::optional<classroom::Gradebook> gradebook);

}  // namespace ladder
