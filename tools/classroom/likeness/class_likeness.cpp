#include "tools/classroom/likeness/class_likeness.hpp"

#include <fmt/core.h>

#include <set>

#include "common/report/units.hpp"
#include "common/source/source_text.hpp"
#include "tools/classroom/likeness/sim.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

std::vector<Entrant> entrants_in(const std::vector<Standing>& standings, std::size_t lesson_index) {
  std::vector<Entrant> entrants;
  std::set<std::string> submissions;
  for (const Standing& standing : standings) {
    const Answer& answer = standing.results.at(lesson_index).answer;
    if (!answer.code) continue;
    // The members of a Gradescope group share its submission's number.
    const bool is_numbered = standing.submitter->system == "gradescope" && answer.revision > 0;
    const std::string submission =
        is_numbered ? fmt::format("/{}", answer.revision) : standing.submitter->key;
    if (!submissions.insert(submission).second) continue;
    entrants.push_back({standing.student, *answer.code});
    if (standing.is_in_team) entrants.back().student.name += ", for " + standing.submitter->name;
  }
  return entrants;
}

Published published_for(const std::string& name) {
  const Course course = Course::find();
  const Lesson& lesson = course.lesson(name);
  return {course.starter_text(lesson),
          read_source(course.lesson_folder(lesson) / "README.md").value_or(""),
          read_source(course.solution_file(lesson)).value_or("")};
}

}  // namespace

std::vector<Likeness> likeness_in_class(const std::vector<Standing>& standings,
                                        const Assignment& assignment,
                                        std::vector<std::string>& notices) {
  std::vector<Likeness> all;
  for (std::size_t i = 0; i < assignment.lessons.size(); ++i) {
    const std::string& lesson = assignment.lessons[i].lesson;
    try {
      for (Likeness& each : find_likeness(lesson, entrants_in(standings, i), published_for(lesson)))
        all.push_back(std::move(each));
    } catch (const toolchain::SetupError& error) {
      notices.push_back(
          fmt::format("Likeness in {} was not looked for: {}.", lesson, error.what()));
    }
  }
  if (!has_sim()) {
    notices.emplace_back(
        "Only whole copies were looked for. To find partial ones, install similarity-tester.");
  }
  if (!all.empty()) {
    notices.push_back(
        fmt::format("Likeness: {} to the solution or to another answer; likeness.csv lists them.",
                    count_of(static_cast<double>(all.size()), "close resemblance")));
  }
  return all;
}

}  // namespace ladder::classroom
