/// @file
/// What `ladder` remembers of a student's work on a lesson, from one command to the next.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/ladder/course/paths.hpp"

namespace ladder {

struct StepProgress {
  std::string status = "not-started";  ///< As in the last check's report.
  int hints_shown = 0;
  std::vector<std::string> missed_habits{};  ///< At the last check, if the step passed it.
  std::map<std::string, int> habit_hints_shown{};

  bool passed() const { return status == "passed"; }
};

struct LessonProgress {
  std::vector<StepProgress> steps{};
  bool passed = false;
  std::string fingerprint{};  ///< Of the file that was last checked. Empty before the first check.
};

/// The first step that failed, or else the first that is neither done nor optional, or else null.
const Step* step_to_work_on(const Lesson& lesson, const LessonProgress& progress);

/// A record that is missing or damaged reads as no progress.
LessonProgress load_progress(const Course& course, const Lesson& lesson);
void save_progress(const Course& course, const Lesson& lesson, const LessonProgress& progress);

/// Changes when the text of `file` does. Empty while it cannot be read.
std::string fingerprint_of(const std::filesystem::path& file);

/// The lesson whose progress was saved last, or else the first.
const Lesson& latest_lesson(const Course& course);

/// The first unfinished lesson of `path`, looking onward from the latest lesson if that is on it.
/// Null when all have passed.
const Lesson* next_lesson(const Course& course, const Path& path);

/// The lesson that the student last checked if it is unfinished, or else the next on their path.
const Lesson* current_lesson(const Course& course);

}  // namespace ladder
