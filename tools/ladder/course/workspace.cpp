#include "tools/ladder/course/workspace.hpp"

#include "tools/ladder/course/editors.hpp"
#include "tools/ladder/course/links.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// A `.cu` file, or an editor's backup of one, may hold somebody's answer.
bool stays_behind(const std::string& name) {
  const bool is_cuda_source =
      name.ends_with(".cu") || name.ends_with(".cu~") || name.find(".cu.") != std::string::npos;
  return is_cuda_source || name.starts_with('.') || name == "solution" || name == "check";
}

/// Adds the files that it makes to `copies`.
void copy_missing(const fs::path& from, const fs::path& to, std::vector<fs::path>& copies) {
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path copy = to / entry.path().filename();
    if (stays_behind(copy.filename())) continue;
    if (entry.is_directory()) {
      copy_missing(entry, copy, copies);
    } else if (entry.is_regular_file() && !fs::exists(copy)) {
      fs::create_directories(to);
      fs::copy_file(entry, copy);
      copies.push_back(copy);
    }
  }
}

}  // namespace

Course open_course() {
  Course course = Course::find();
  refresh_editor_commands(course);
  return course;
}

void furnish_workspace(const Course& course, const std::vector<Lesson>& lessons) {
  if (!course.has_separate_workspace()) return;
  std::vector<fs::path> copies;
  for (const Lesson& lesson : lessons) {
    copy_missing(course.lesson_folder(lesson), course.student_file(lesson).parent_path(), copies);
  }
  if (copies.empty()) return;
  copy_missing(course.folder() / "docs", course.workspace() / "docs", copies);
  for (const fs::path& copy : copies) {
    if (copy.extension() == ".md") drop_dead_links(copy);
  }
}

}  // namespace ladder
