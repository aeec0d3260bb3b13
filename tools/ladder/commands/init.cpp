#include <fmt/core.h>

#include <map>

#include "tools/ladder/commands/commands.hpp"
#include "tools/ladder/course/editors.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {

int init_command(const Options& options) {
  namespace fs = std::filesystem;
  const fs::path workspace = fs::absolute(options.target).lexically_normal();
  require_unused(options.target);

  const Course course(toolchain::course_folder(), workspace);
  // Made first, so that a mistake in a solution leaves no half of a workspace.
  std::map<fs::path, std::string> starters;
  for (const Lesson& lesson : course.lessons()) {
    starters[course.student_file(lesson)] = course.starter_text(lesson);
  }
  fs::create_directories(course.state_folder());
  for (const auto& [file, text] : starters) write_file(file, text);
  furnish_workspace(course, course.lessons());
  write_editor_commands(course);
  print(fmt::format("Your lessons are in {}. Go there, and run `ladder watch`.\n",
                    short_path(workspace)));
  return exit_passed;
}

}  // namespace ladder
