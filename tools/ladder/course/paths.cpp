#include "tools/ladder/course/paths.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/ladder/course/yaml.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using Lessons = std::vector<const Lesson*>;

bool has(const Lessons& lessons, const Lesson* lesson) {
  return std::find(lessons.begin(), lessons.end(), lesson) != lessons.end();
}

const Path* find_path(const std::vector<Path>& paths, const std::string& name) {
  const auto match =
      std::find_if(paths.begin(), paths.end(), [&](const Path& path) { return path.name == name; });
  return match == paths.end() ? nullptr : &*match;
}

Lessons lessons_numbered(const Course& course, const std::vector<std::int64_t>& numbers) {
  Lessons lessons;
  for (const std::int64_t number : numbers) {
    for (const Lesson& lesson : course.lessons()) {
      if (lesson.number() == number) lessons.push_back(&lesson);
    }
  }
  return lessons;
}

/// Adds `lesson` to `path`, after all that it builds on. `waiting` are those that build on it.
void add_in_order(const Course& course, const Lesson* lesson, Path& path, Lessons waiting = {}) {
  if (has(path.lessons, lesson)) return;
  if (has(waiting, lesson)) {
    throw toolchain::SetupError(fmt::format(
        "{}: `builds_on` leads back to this lesson, by way of lesson {}",
        (course.lesson_folder(*lesson) / "lesson.yaml").string(), waiting.back()->number()));
  }
  waiting.push_back(lesson);
  for (const Lesson* earlier : foundations_of(course, *lesson)) {
    add_in_order(course, earlier, path, waiting);
  }
  path.lessons.push_back(lesson);
}

void read_paths(const Course& course, const fs::path& folder, std::vector<Path>& paths) {
  if (folder.empty() || !fs::exists(folder / "paths.yaml")) return;
  for (const auto& [name, map] : Yaml::load(folder / "paths.yaml").members()) {
    if (find_path(paths, name.text()) != nullptr) name.reject("is the name of another path");
    map.allow_only({"title", "lessons"});
    Path path{name.text(), map["title"].text()};
    for (const Lesson* lesson : lessons_numbered(course, map["lessons"].whole_numbers())) {
      add_in_order(course, lesson, path);
    }
    if (!path.lessons.empty()) paths.push_back(path);
  }
}

fs::path choice_file(const Course& course) { return course.state_folder() / "path"; }

}  // namespace

std::vector<Path> load_paths(const Course& course) {
  std::vector<Path> paths = {{whole_course, "The whole course"}};
  for (const Lesson& lesson : course.lessons()) add_in_order(course, &lesson, paths.front());
  read_paths(course, course.folder() / "lessons", paths);
  read_paths(course, toolchain::own_lessons_folder(), paths);
  return paths;
}

Path path_named(const Course& course, const std::string& name) {
  const std::vector<Path> paths = load_paths(course);
  if (const Path* path = find_path(paths, name)) return *path;
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const Path& path : paths) names.push_back(path.name);
  throw toolchain::SetupError(
      fmt::format("there is no path \"{}\"; the paths are {}", name, join(names, ", ")));
}

Path followed_path(const Course& course) {
  const std::vector<Path> paths = load_paths(course);
  if (!fs::is_regular_file(choice_file(course))) return paths.front();
  const Path* chosen = find_path(paths, trim(read_file(choice_file(course))));
  return chosen == nullptr ? paths.front() : *chosen;
}

void follow(const Course& course, const Path& path) {
  write_file(choice_file(course), path.name + '\n');
}

Lessons foundations_of(const Course& course, const Lesson& lesson) {
  return lessons_numbered(course, lesson.builds_on);
}

}  // namespace ladder
