#include <fmt/core.h>

#include "common/report/units.hpp"
#include "tools/classroom/handout/contents.hpp"
#include "tools/classroom/handout/gradescope.hpp"
#include "tools/classroom/handout/leaks.hpp"
#include "tools/classroom/handout/proof.hpp"
#include "tools/classroom/policy.hpp"
#include "tools/ladder/commands/commands.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/grading/audit.hpp"
#include "tools/ladder/grading/grader.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

/// Those that are named, or else those of the course file, or else all.
std::vector<classroom::Task> tasks_to_hand_out(const Course& course,
                                               const classroom::Policy& policy,
                                               const Options& options) {
  std::vector<std::string> names = options.lessons;
  if (names.empty()) {
    for (const auto& [name, worth] : policy.lessons) names.push_back(name);
  }
  if (!options.gradescope.empty() && options.lessons.empty() && names.size() != 1)
    throw SetupError(
        "an autograder grades one assignment; name it, as in `ladder handout 3 4:1-2`");
  if (names.empty()) {
    for (const Lesson& lesson : course.select({})) names.push_back(lesson.name);
  }
  std::vector<classroom::Task> tasks = classroom::tasks_named(names, course);
  for (classroom::Task& task : tasks) task.lesson = policy.apply_to(task.lesson);
  return tasks;
}

void check_gradescope_option(const Options& options) {
  if (options.gradescope.empty()) return;
  if (fs::exists(options.gradescope))
    throw SetupError(
        fmt::format("\"{}\" exists, and was left alone; name a new file", options.gradescope));
  require_writable_report(options.gradescope);
}

/// The course's tests have done this for its own lessons.
void try_own_lesson(const Course& course, const Lesson& lesson, const Options& options) {
  const fs::path solution = course.solution_file(lesson);
  if (!toolchain::is_own_lesson(lesson.name) || !fs::exists(solution)) return;
  GradingOptions grading{.machine = prepare_machine(options)};
  grading.machine.equipment.sanitizer.clear();
  const LessonGrade graded = grade({{lesson, solution}}, grading).front();
  if (graded.status() != Verdict::passed) {
    throw SetupError(fmt::format(
        "no handout was made, since {} does not pass; `ladder check {} --solution` says why",
        solution.string(), lesson.number()));
  }
  print(audit_lesson(course, graded, grading.machine));
}

}  // namespace

int handout_command(const Options& options) {
  const Course course = Course::find();
  const classroom::Policy policy = classroom::load_policy(options.course_file, course);
  const std::vector<classroom::Task> tasks = tasks_to_hand_out(course, policy, options);
  const std::vector<Lesson> lessons = lessons_of(tasks);
  require_unused(options.out);
  check_gradescope_option(options);
  for (const Lesson& lesson : lessons) try_own_lesson(course, course.lesson(lesson.name), options);

  // Nothing reaches the instructor's folder until every check has passed.
  const ScratchFolder scratch;
  const fs::path draft = scratch.path() / "handout";
  handout::assemble(course, lessons, draft);
  handout::require_no_leak(draft, course, policy.seed);
  const std::string zip =
      options.gradescope.empty() ? "" : handout::autograder_zip(draft, course, tasks, policy);
  if (!options.no_build) {
    StatusLine status;
    const std::string device =
        handout::prove(draft, [&](const std::string& text) { status.show(text); });
    status.clear();
    print(fmt::format("Device: {}\nA copy was built, and every step says \"not started\".\n",
                      device));
  }

  fs::create_directories(options.out);
  fs::copy(draft, options.out, fs::copy_options::recursive);
  print(fmt::format("{} holds {}, with no solution, walk-through or seed. Run `git init` there.\n",
                    short_path(options.out),
                    count_of(static_cast<double>(lessons.size()), "lesson")));
  if (!zip.empty()) {
    write_file(options.gradescope, zip);
    print(fmt::format("Upload {} to Gradescope as the autograder.\n",
                      short_path(options.gradescope)));
  }
  return exit_passed;
}

}  // namespace ladder
