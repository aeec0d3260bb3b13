#include "tools/ladder/course/editors.hpp"

#include <set>

#include "common/report/json.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

fs::path editor_file(const Course& course) { return course.workspace() / "compile_commands.json"; }

Json editor_entry(const Course& course, const Lesson& lesson) {
  const std::string placeholder = "${course}";
  const fs::path file = course.student_file(lesson);
  std::vector<Json> arguments = {"clang++"};
  for (std::string flag : toolchain::setting_list("editor.flags")) {
    const std::size_t at = flag.find(placeholder);
    if (at != std::string::npos) flag.replace(at, placeholder.size(), course.folder());
    arguments.emplace_back(flag);
  }
  for (const std::string& folder : toolchain::setting_list("include." + lesson.name)) {
    arguments.emplace_back("-I" + folder);
  }
  arguments.emplace_back(file.string());
  return Json::object({{"directory", file.parent_path().string()},
                       {"file", file.string()},
                       {"arguments", Json::array(arguments)}});
}

/// An entry for each lesson, and then those of `earlier` that are for other files which exist.
Json editor_commands(const Course& course, const std::vector<Json>& earlier) {
  std::vector<Json> entries;
  std::set<fs::path> covered;
  for (const Lesson& lesson : course.lessons()) {
    if (course.workspace_lacks(lesson)) continue;
    entries.push_back(editor_entry(course, lesson));
    covered.insert(fs::weakly_canonical(course.student_file(lesson)));
  }
  for (const Json& entry : earlier) {
    const fs::path file = fs::path(entry["directory"].text()) / entry["file"].text();
    if (fs::exists(file) && !covered.contains(fs::canonical(file))) entries.push_back(entry);
  }
  return Json::array(entries);
}

}  // namespace

void write_editor_commands(const Course& course) {
  editor_commands(course, {}).save(editor_file(course));
}

void refresh_editor_commands(const Course& course) {
  const fs::path file = editor_file(course);
  // In a checkout the file is CMake's, and so is one that a link leads to.
  if (!course.has_separate_workspace() || fs::is_symlink(file)) return;
  const std::optional<Json> earlier = Json::load(file);
  if (!earlier) return;
  try {
    const Json current = editor_commands(course, earlier->items());
    if (current.line() != earlier->line()) current.save(file);
  } catch (const std::runtime_error&) {
    return;  // An editor's settings are no reason to refuse a command.
  }
}

}  // namespace ladder
