/// @file
/// What the commands that run code do first.
#pragma once

#include <cstdint>
#include <string>

#include "common/report/json.hpp"
#include "tools/ladder/commands/commands.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder {

/// Refuses a report's path now, rather than after the work, if it cannot be written or holds
/// something other than a report. An empty path asks for no report.
void require_writable_report(const std::string& path);

/// Refuses a `--step` that `lesson` does not have.
void require_step(const Lesson& lesson, const Options& options);

/// The named lessons or, if none is named, all that this build can run and the workspace has.
std::vector<Lesson> lessons_to_run(const Course& course, const Options& options);

/// Says which lessons a run of the whole course leaves out, and how to get them.
/// @return The same, for the report's `skipped`.
Json announce_skipped_lessons(const Course& course, const Options& options);

/// Checks the paths of the reports, and chooses the device.
Machine prepare_machine(const Options& options);

/// The one that was asked for, or else a random one that is short enough to type.
std::uint64_t choose_seed(const Options& options);

}  // namespace ladder
