#include <fmt/core.h>

#include "common/report/serialize.hpp"
#include "common/report/table.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

double full_points(const Step& step) {
  return step.points + step.technique_points + step.speed_points;
}

bool edited_since_check(const Course& course, const Lesson& lesson,
                        const LessonProgress& progress) {
  return !progress.fingerprint.empty() &&
         progress.fingerprint != fingerprint_of(course.student_file(lesson));
}

void add_lesson_rows(Table& table, const Course& course, const Lesson& lesson) {
  const LessonProgress progress = load_progress(course, lesson);
  std::string caveat = edited_since_check(course, lesson, progress) ? " (edited since)" : "";
  if (course.workspace_lacks(lesson))
    caveat = fmt::format(" (new: ladder reset {})", lesson.number());
  for (const Step& step : lesson.steps) {
    table.add_row({step.number == 1 ? paint(Color::bold, lesson.name) : "",
                   fmt::format("{} {}", step.number, step.title),
                   step.optional ? "optional" : fmt::format("{:g}", full_points(step)),
                   status_text(progress.steps[step.number - 1].status) + caveat});
  }
}

Json listing_json(const Course& course, const Lesson& lesson) {
  const LessonProgress progress = load_progress(course, lesson);
  const auto step_listing = [&](const Step& step) {
    return Json::object({{"step", step.number},
                         {"title", step.title},
                         {"optional", step.optional},
                         {"points", full_points(step)},
                         {"status", progress.steps[step.number - 1].status}});
  };
  return Json::object({{"lesson", lesson.name},
                       {"title", lesson.title},
                       {"file", course.student_file(lesson).string()},
                       {"edited_since_check", edited_since_check(course, lesson, progress)},
                       {"steps", Json::array(lesson.steps, step_listing)}});
}

std::string next_text(const Course& course) {
  const Lesson* next = current_lesson(course);
  if (next == nullptr) return "You have passed every lesson.\n";
  if (course.workspace_lacks(*next)) {
    return fmt::format("Next is lesson {}: {}.\n", next->heading(), how_to_add(*next));
  }
  const std::filesystem::path file = course.student_file(*next);
  return fmt::format("Next: read {}, edit {} beside it, and run `ladder check {}`.\n",
                     short_path(file.parent_path() / "README.md"), next->source_name(),
                     next->number());
}

}  // namespace

int list_command(const Options& options) {
  require_writable_report(options.json);
  const Course course = open_course();
  Table table({{"lesson"}, {"step"}, {"points", Align::right}, {"last check"}});
  for (const Lesson& lesson : course.lessons()) add_lesson_rows(table, course, lesson);
  print(table.text() + '\n' + next_text(course));

  if (!options.json.empty()) {
    const auto listing = [&](const Lesson& lesson) { return listing_json(course, lesson); };
    make_report("none", {{"lessons", Json::array(course.lessons(), listing)}}).save(options.json);
  }
  return exit_passed;
}

}  // namespace ladder
