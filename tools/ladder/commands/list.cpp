#include <fmt/core.h>

#include "common/report/serialize.hpp"
#include "common/report/table.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/path_view.hpp"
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
                   step.number == 1 ? numbers_text(foundations_of(course, lesson)) : "",
                   fmt::format("{} {}", step.number, step.title),
                   step.optional ? "optional" : fmt::format("{:g}", full_points(step)),
                   status_text(progress.steps[step.number - 1].status) + caveat});
  }
}

Json names_json(const std::vector<const Lesson*>& lessons) {
  return Json::array(lessons, [](const Lesson* lesson) { return Json(lesson->name); });
}

Json path_json(const Path& path) {
  return Json::object(
      {{"path", path.name}, {"title", path.title}, {"lessons", names_json(path.lessons)}});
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
                       {"builds_on", names_json(foundations_of(course, lesson))},
                       {"file", course.student_file(lesson).string()},
                       {"edited_since_check", edited_since_check(course, lesson, progress)},
                       {"steps", Json::array(lesson.steps, step_listing)}});
}

std::string next_text(const Course& course, const Options& options) {
  const Path path = options.path.empty() ? followed_path(course) : path_named(course, options.path);
  const Lesson* next = options.path.empty() ? current_lesson(course) : next_lesson(course, path);
  if (next == nullptr) return finished_text(path) + '\n';
  if (course.workspace_lacks(*next)) {
    return fmt::format("Next is lesson {}: {}.\n", next->heading(), how_to_add(*next));
  }
  const std::filesystem::path file = course.student_file(*next);
  return fmt::format("Next: read {}, edit {} beside it, and run `ladder check {}`.\n{}",
                     short_path(file.parent_path() / "README.md"), next->source_name(),
                     next->number(), foundations_text(course, *next));
}

}  // namespace

int list_command(const Options& options) {
  require_writable_report(options.json);
  const Course course = open_course();
  const Path shown = path_named(course, options.path.empty() ? whole_course : options.path);
  Table table({{"lesson"}, {"builds on"}, {"step"}, {"points", Align::right}, {"last check"}});
  for (const Lesson* lesson : shown.lessons) add_lesson_rows(table, course, *lesson);
  print(table.text() + '\n' + paths_text(course) + next_text(course, options));

  if (!options.json.empty()) {
    const auto listing = [&](const Lesson* lesson) { return listing_json(course, *lesson); };
    make_report("none", {{"lessons", Json::array(shown.lessons, listing)},
                         {"paths", Json::array(load_paths(course), path_json)}})
        .save(options.json);
  }
  return exit_passed;
}

}  // namespace ladder
