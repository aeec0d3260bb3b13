#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/path_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

int count_of_hints(const std::vector<std::string>& hints) { return static_cast<int>(hints.size()); }

/// Of the missed habits that have hints, the first with one that is still unseen, or else empty.
std::string habit_with_news(const Step& step, const StepProgress& progress) {
  for (const std::string& habit : progress.missed_habits) {
    const auto hints = step.habit_hints.find(habit);
    const auto shown = progress.habit_hints_shown.find(habit);
    const int seen = shown == progress.habit_hints_shown.end() ? 0 : shown->second;
    if (hints != step.habit_hints.end() && seen < count_of_hints(hints->second)) return habit;
  }
  return "";
}

/// The first step that failed or, if none did, one with an unseen hint for a habit that it missed.
const Step* step_in_trouble(const Lesson& lesson, const LessonProgress& progress) {
  const Step* next = step_to_work_on(lesson, progress);
  if (next != nullptr && progress.steps[next->number - 1].status == "failed") return next;
  for (const Step& step : lesson.steps) {
    if (!habit_with_news(step, progress.steps[step.number - 1]).empty()) return &step;
  }
  return nullptr;
}

/// A habit whose hints have all been seen waits until no step is left to do.
const Step* step_to_hint(const Lesson& lesson, const LessonProgress& progress) {
  if (const Step* step = step_in_trouble(lesson, progress)) return step;
  if (const Step* step = step_to_work_on(lesson, progress)) return step;
  for (const Step& step : lesson.steps) {
    if (!progress.steps[step.number - 1].missed_habits.empty()) return &step;
  }
  return nullptr;
}

/// A lesson that has passed can still have a missed habit, or an optional step that fails.
const Lesson* lesson_to_hint(const Course& course) {
  const Lesson& latest = latest_lesson(course);
  const bool has_trouble = step_in_trouble(latest, load_progress(course, latest)) != nullptr;
  return has_trouble ? &latest : current_lesson(course);
}

/// Counts one more of `hints` as shown. The newest stands out from those seen before.
std::string reveal(const std::vector<std::string>& hints, int& shown) {
  constexpr int hint_columns = 88;
  const int total = count_of_hints(hints);
  shown = std::min(shown, total - 1) + 1;
  std::string text;
  for (int i = 0; i < shown; ++i) {
    const std::string hint =
        fmt::format("Hint {} of {}\n{}", i + 1, total, indent(wrap(hints[i], hint_columns), 2));
    text += i + 1 < shown ? paint(Color::dim, hint) : hint;
  }
  return text;
}

std::string with_ending(const std::string& hints, bool has_more) {
  if (hints.empty())
    return "There are no hints for this. The lesson's page has all that it needs.\n";
  return hints + (has_more ? "Ask again for the next one.\n" : "That was the last one.\n");
}

std::string next_step_hint(const Step& step, StepProgress& progress) {
  const std::string hints = reveal(step.hints, progress.hints_shown);
  return with_ending(hints, progress.hints_shown < count_of_hints(step.hints));
}

std::string next_habit_hint(const Step& step, StepProgress& progress) {
  std::string habit = habit_with_news(step, progress);
  if (habit.empty()) habit = progress.missed_habits.front();
  const std::string hints =
      step.habit_hints.contains(habit)
          ? reveal(step.habit_hints.at(habit), progress.habit_hints_shown[habit])
          : "";
  return fmt::format("It passed, but missed a habit: {}.\n{}", printable(habit),
                     with_ending(hints, !habit_with_news(step, progress).empty()));
}

}  // namespace

int hint_command(const Options& options) {
  const Course course = open_course();
  const Lesson* lesson =
      options.target.empty() ? lesson_to_hint(course) : &course.lesson(options.target);
  if (lesson == nullptr) {
    print(finished_text(followed_path(course)) +
          " To see hints anyway: ladder hint LESSON --step N\n");
    return exit_passed;
  }
  require_step(*lesson, options);

  LessonProgress progress = load_progress(course, *lesson);
  const Step* step =
      options.step > 0 ? &lesson->steps[options.step - 1] : step_to_hint(*lesson, progress);
  if (step == nullptr) {
    print(fmt::format("This lesson has passed. To see hints anyway: ladder hint {} --step N\n",
                      lesson->number()));
    return exit_passed;
  }
  StepProgress& of_step = progress.steps[step->number - 1];
  print(fmt::format("{}, step {}, {}\n{}", paint(Color::bold, lesson->heading()), step->number,
                    step->title,
                    of_step.missed_habits.empty() ? next_step_hint(*step, of_step)
                                                  : next_habit_hint(*step, of_step)));
  save_progress(course, *lesson, progress);
  return exit_passed;
}

}  // namespace ladder
