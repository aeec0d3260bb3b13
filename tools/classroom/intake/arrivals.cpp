#include "tools/classroom/intake/arrivals.hpp"

#include <fmt/core.h>

#include "tools/classroom/intake/answer.hpp"
#include "tools/classroom/intake/clone.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {

Download take_in(const std::filesystem::path& path, Holds holds, const Course& course,
                 const std::vector<Lesson>& lessons) {
  std::vector<Item> items = read_download(path, lessons);
  Roster roster = holds == Holds::a_class ? sort_by_owner(std::move(items)) : sole_owner_of(items);
  if (roster.portfolios.empty()) {
    throw toolchain::SetupError(
        fmt::format("\"{}\" has no submissions; name a Canvas, Moodle or Gradescope download, or a "
                    "folder with a folder for each student",
                    path.string()));
  }
  std::map<std::string, std::string> starters;
  for (const Lesson& lesson : lessons) starters[lesson.name] = course.starter_text(lesson);
  std::set<std::string> other_lessons;
  for (const Lesson& lesson : course.lessons()) {
    if (!starters.contains(lesson.name)) other_lessons.insert(lesson.name);
  }
  WritingFinder finder(course);

  Download download{.notices = roster.notices};
  for (Portfolio& portfolio : roster.portfolios) {
    mark_course_files(portfolio, other_lessons);
    Arrival arrival{.student = portfolio.student};
    std::set<std::string> code;
    for (const Lesson& lesson : lessons) {
      arrival.answers[lesson.name] = choose_answer(portfolio, lesson, starters[lesson.name]);
      code.insert(arrival.answers[lesson.name].file);
    }
    arrival.documents = finder.documents_in(portfolio, code);
    download.arrivals.push_back(std::move(arrival));
  }
  return download;
}

}  // namespace ladder::classroom
