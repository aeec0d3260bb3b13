#include "tools/ladder/course/progress.hpp"

#include <algorithm>
#include <functional>

#include "common/report/json.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

std::filesystem::path progress_file(const Course& course, const Lesson& lesson) {
  return course.state_folder() / "progress" / (lesson.name + ".json");
}

Json step_progress_json(const StepProgress& step) {
  return Json::object(
      {{"status", step.status},
       {"hints_shown", step.hints_shown},
       {"missed_habits", Json::array({step.missed_habits.begin(), step.missed_habits.end()})},
       {"habit_hints_shown",
        Json::object({step.habit_hints_shown.begin(), step.habit_hints_shown.end()})}});
}

/// Records of 0.2.0 say nothing of habits.
StepProgress step_progress_from(const Json& json) {
  StepProgress step{json["status"].text(), std::max(json["hints_shown"].small_integer(), 0),
                    json.member_or("missed_habits", Json::array({})).texts()};
  const Json counts = json.member_or("habit_hints_shown", Json::object({}));
  for (const auto& [habit, shown] : counts.members()) {
    step.habit_hints_shown[habit] = std::max(shown.small_integer(), 0);
  }
  return step;
}

LessonProgress read_progress(const std::filesystem::path& file) {
  const std::optional<Json> json = Json::load(file);
  if (!json) return {};
  try {
    LessonProgress progress{.passed = (*json)["passed"].flag(),
                            .fingerprint = (*json)["fingerprint"].text()};
    for (const Json& step : (*json)["steps"].items()) {
      progress.steps.push_back(step_progress_from(step));
    }
    return progress;
  } catch (const JsonError&) {
    return {};  // The next check writes it anew.
  }
}

/// The place in the course of the lesson whose progress was saved last, or 0.
size_t last_touched(const Course& course) {
  size_t latest = 0;
  auto latest_time = std::filesystem::file_time_type::min();
  for (size_t i = 0; i < course.lessons().size(); ++i) {
    std::error_code missing;
    const auto time = last_write_time(progress_file(course, course.lessons()[i]), missing);
    if (missing || time <= latest_time) continue;
    latest = i;
    latest_time = time;
  }
  return latest;
}

}  // namespace

const Step* step_to_work_on(const Lesson& lesson, const LessonProgress& progress) {
  for (const Step& step : lesson.steps) {
    if (progress.steps[step.number - 1].status == "failed") return &step;
  }
  for (const Step& step : lesson.steps) {
    if (!step.optional && !progress.steps[step.number - 1].passed()) return &step;
  }
  return nullptr;
}

LessonProgress load_progress(const Course& course, const Lesson& lesson) {
  LessonProgress progress = read_progress(progress_file(course, lesson));
  progress.steps.resize(lesson.steps.size());
  return progress;
}

void save_progress(const Course& course, const Lesson& lesson, const LessonProgress& progress) {
  const Json json = Json::object({{"passed", progress.passed},
                                  {"fingerprint", progress.fingerprint},
                                  {"steps", Json::array(progress.steps, step_progress_json)}});
  write_file(progress_file(course, lesson), json.line() + '\n');
}

std::string fingerprint_of(const std::filesystem::path& file) {
  try {
    return std::to_string(std::hash<std::string>{}(read_file(file)));
  } catch (const std::filesystem::filesystem_error&) {
    return "";
  }
}

const Lesson& latest_lesson(const Course& course) { return course.lessons()[last_touched(course)]; }

const Lesson* next_lesson(const Course& course, const Path& path) {
  std::vector<const Lesson*> lessons = path.lessons;
  const auto latest = std::find(lessons.begin(), lessons.end(), &latest_lesson(course));
  std::rotate(lessons.begin(), latest, lessons.end());
  for (const Lesson* lesson : lessons) {
    if (!load_progress(course, *lesson).passed) return lesson;
  }
  return nullptr;
}

const Lesson* current_lesson(const Course& course) {
  const Lesson& latest = latest_lesson(course);
  const bool is_begun = exists(progress_file(course, latest));
  if (is_begun && !load_progress(course, latest).passed) return &latest;
  return next_lesson(course, followed_path(course));
}

}  // namespace ladder
