#include "tools/ladder/views/path_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/table.hpp"
#include "common/report/text.hpp"
#include "tools/ladder/course/progress.hpp"

namespace ladder {

std::string numbers_text(const std::vector<const Lesson*>& lessons) {
  std::string text;
  for (const Lesson* lesson : lessons) text += fmt::format("{:02} ", lesson->number());
  return trim(text);
}

std::string paths_text(const Course& course) {
  const std::string followed = followed_path(course).name;
  const auto has_passed = [&](const Lesson* each) { return load_progress(course, *each).passed; };
  Table table({{"path"}, {"title"}, {"lessons, in order"}, {"passed", Align::right}});
  for (const Path& path : load_paths(course)) {
    if (path.name == whole_course) continue;
    const auto passed = std::count_if(path.lessons.begin(), path.lessons.end(), has_passed);
    table.add_row({path.name + (path.name == followed ? " (yours)" : ""), path.title,
                   numbers_text(path.lessons),
                   fmt::format("{} of {}", passed, path.lessons.size())});
  }
  if (table.empty()) return "";
  return table.text() + "To follow one, run `ladder watch --path NAME`.\n\n";
}

std::string foundations_text(const Course& course, const Lesson& lesson) {
  std::vector<std::string> lacking;
  for (const Lesson* earlier : foundations_of(course, lesson)) {
    if (!load_progress(course, *earlier).passed) lacking.push_back(earlier->heading());
  }
  if (lacking.empty()) return "";
  return fmt::format("Lesson {:02} builds on {}, which you have not passed.\n", lesson.number(),
                     join(lacking, " and "));
}

std::string finished_text(const Path& path) {
  if (path.name == whole_course) return "You have passed every lesson.";
  return fmt::format("You have passed every lesson of the path \"{}\".", path.title);
}

}  // namespace ladder
