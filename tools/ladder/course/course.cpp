#include "tools/ladder/course/course.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tools/ladder/course/catalog.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/settings.hpp"
#include "tools/toolchain/starter.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

constexpr const char* state_folder_name = ".ladder";

std::string starter_from(const fs::path& solution) {
  try {
    return toolchain::make_starter(read_file(solution));
  } catch (const std::invalid_argument& error) {
    throw SetupError(fmt::format("{}: {}", solution.string(), error.what()));
  }
}

bool is_workspace(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_directory(folder / state_folder_name, unreadable) &&
         fs::is_directory(folder / "lessons", unreadable);
}

bool answers_to(const Lesson& lesson, const std::string& name) {
  return name == lesson.name || name + ".cu" == lesson.source_name() ||
         name == std::to_string(lesson.number()) || name == fmt::format("{:02}", lesson.number());
}

}  // namespace

Course::Course(fs::path folder, fs::path workspace)
    : folder_(std::move(folder)),
      workspace_(std::move(workspace)),
      lessons_(load_lessons(folder_)) {}

Course Course::find() {
  const fs::path folder = toolchain::course_folder();
  for (fs::path here = fs::current_path(); here.has_relative_path(); here = here.parent_path()) {
    if (is_workspace(here)) return {folder, here};
  }
  return {folder, folder};
}

const Lesson& Course::lesson(const std::string& name) const {
  const std::string last_part = (fs::path(name) / "").parent_path().filename();
  for (const Lesson& candidate : lessons_) {
    if (answers_to(candidate, last_part)) return candidate;
  }
  for (const fs::path& folder : lesson_folders_in(workspace_ / "lessons")) {
    if (!answers_to({.name = folder.filename()}, last_part)) continue;
    throw SetupError(
        fmt::format("{} is in this workspace, but is not one of the course's lessons; set "
                    "LADDER_LESSONS to the folder that it came from",
                    folder.filename().string()));
  }
  throw SetupError(fmt::format("there is no lesson \"{}\"; choose {} to {} (see `ladder list`)",
                               name, lessons_.front().number(), lessons_.back().number()));
}

std::vector<Lesson> Course::select(const std::vector<std::string>& names) const {
  std::vector<Lesson> selected;
  for (const Lesson& each : lessons_) {
    if (names.empty() && toolchain::why_lesson_is_off(each.name).empty()) selected.push_back(each);
  }
  std::set<std::string> seen;
  for (const std::string& name : names) {
    const Lesson& named = lesson(name);
    toolchain::require_lesson_on(named.name);
    if (seen.insert(named.name).second) selected.push_back(named);
  }
  return selected;
}

const Lesson* Course::lesson_of_file(const fs::path& file) const {
  const auto match = std::find_if(lessons_.begin(), lessons_.end(), [&](const Lesson& candidate) {
    return file.filename() == candidate.source_name();
  });
  return match == lessons_.end() ? nullptr : &*match;
}

bool Course::has_workspace() const {
  return has_separate_workspace() || toolchain::setting("installed").empty();
}

fs::path Course::lesson_folder(const Lesson& lesson) const {
  return toolchain::lesson_folder(lesson.name, folder_);
}

bool Course::workspace_lacks(const Lesson& lesson) const {
  if (has_separate_workspace()) return !fs::exists(student_file(lesson).parent_path());
  return has_workspace() && toolchain::is_own_lesson(lesson.name) &&
         !fs::exists(student_file(lesson));
}

void Course::require_workspace() const {
  if (has_workspace()) return;
  throw SetupError("this folder is not in a workspace; go to yours, or run `ladder init DIR`");
}

fs::path Course::student_file(const Lesson& lesson) const {
  require_workspace();
  if (!has_separate_workspace()) return lesson_folder(lesson) / lesson.source_name();
  return workspace_ / "lessons" / lesson.name / lesson.source_name();
}

fs::path Course::solution_file(const Lesson& lesson) const {
  return toolchain::solution_folder(lesson.name, folder_) / lesson.source_name();
}

fs::path Course::source_file(const Lesson& lesson, bool solution) const {
  fs::path file = solution ? solution_file(lesson) : student_file(lesson);
  if (fs::is_regular_file(file)) {
    if (solution) starter_from(file);  // Its author should hear of a bad marker before a student.
    return file;
  }
  if (solution) {
    throw SetupError(fmt::format("this copy has no solution to lesson {}; leave out --solution",
                                 lesson.number()));
  }
  if (workspace_lacks(lesson)) {
    throw SetupError(fmt::format("lesson {}: {}", lesson.number(), how_to_add(lesson)));
  }
  throw SetupError(fmt::format("{} is missing; `ladder reset {}` brings back the starter",
                               file.string(), lesson.number()));
}

std::string Course::starter_text(const Lesson& lesson) const {
  const fs::path solution = solution_file(lesson);
  if (fs::exists(solution)) return starter_from(solution);
  if (fs::exists(spare_starter(folder_, lesson))) return read_file(spare_starter(folder_, lesson));
  // Otherwise only a course that is apart from the workspace has an unedited copy.
  if (!fs::equivalent(folder_, workspace_)) {
    return read_file(lesson_folder(lesson) / lesson.source_name());
  }
  throw SetupError(fmt::format("this copy keeps no spare starter; use `git restore {}`",
                               student_file(lesson).string()));
}

fs::path Course::state_folder() const { return workspace_ / state_folder_name; }

std::string how_to_add(const Lesson& lesson) {
  return fmt::format("it is not in this workspace yet; `ladder reset {}` brings it",
                     lesson.number());
}

fs::path spare_starter(const fs::path& handout, const Lesson& lesson) {
  return handout / ".starters" / lesson.source_name();
}

void require_unused(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
  throw SetupError(
      fmt::format("\"{}\" is already in use; name a new or empty folder", folder.string()));
}

fs::path existing_file(const fs::path& file) {
  if (fs::is_regular_file(file)) return fs::absolute(file).lexically_normal();
  throw SetupError(fmt::format("there is no file \"{}\"; check the path", file.string()));
}

}  // namespace ladder
