#include <fmt/core.h>

#include "tools/ladder/commands/commands.hpp"
#include "tools/ladder/course/editors.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// Copies `file` into a new numbered folder in `backups`, so no earlier backup is ever replaced.
fs::path back_up(const fs::path& file, const fs::path& backups) {
  fs::create_directories(backups);
  int number = 1;
  while (!fs::create_directory(backups / std::to_string(number))) ++number;
  fs::path backup = backups / std::to_string(number) / file.filename();
  fs::copy_file(file, backup);
  return backup;
}

/// Returns what to tell the student.
std::string restore_starter(const Course& course, const Lesson& lesson) {
  const fs::path file = course.student_file(lesson);
  const std::string starter = course.starter_text(lesson);
  const bool is_new = course.workspace_lacks(lesson);
  if (fs::exists(file)) {
    if (read_file(file) == starter) {
      return fmt::format("{} is already the starter.\n", short_path(file));
    }
    const fs::path backup = back_up(file, course.state_folder() / "backups" / lesson.name);
    print(fmt::format("Your work is kept in {}\n", short_path(backup)));
  }
  write_file(file, starter);
  save_progress(course, lesson, {});
  if (!is_new) return fmt::format("{} is the starter again.\n", short_path(file));
  return fmt::format("Lesson {} is now in {}\n", lesson.heading(), short_path(file.parent_path()));
}

}  // namespace

int reset_command(const Options& options) {
  const Course course = open_course();
  const Lesson& lesson = course.lesson(options.target);
  const std::string outcome = restore_starter(course, lesson);
  furnish_workspace(course, {lesson});
  refresh_editor_commands(course);
  print(outcome);
  return exit_passed;
}

}  // namespace ladder
