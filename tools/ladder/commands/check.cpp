#include "tools/ladder/commands/check.hpp"

#include <fmt/core.h>

#include "tools/ladder/commands/estimates.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/grading/audit.hpp"
#include "tools/ladder/views/estimate_view.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/junit.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

const Lesson& lesson_for_file(const Course& course, const Options& options) {
  if (options.lessons.size() == 1) return course.lesson(options.lessons.front());
  const Lesson* namesake = course.lesson_of_file(options.file);
  if (options.lessons.empty() && namesake != nullptr) return *namesake;
  throw toolchain::SetupError(
      fmt::format("name the one lesson that this file answers: ladder check LESSON --file \"{}\"",
                  options.file));
}

std::vector<Submission> submissions_for(const Course& course, const Options& options) {
  if (!options.file.empty()) {
    const Lesson& lesson = lesson_for_file(course, options);
    return {{lesson, existing_file(options.file), course.solution_file(lesson)}};
  }
  std::vector<Submission> submissions;
  for (const Lesson& lesson : lessons_to_run(course, options)) {
    submissions.push_back(
        {lesson, course.source_file(lesson, options.solution), course.solution_file(lesson)});
  }
  return submissions;
}

void remember(const Course& course, const LessonGrade& grade, const std::string& fingerprint) {
  if (!course.has_workspace() || grade.source != course.student_file(grade.lesson)) return;
  const LessonProgress before = load_progress(course, grade.lesson);
  // Checking the whole course must not make its last, untouched lesson the current one.
  if (grade.status() == Verdict::not_started && before.fingerprint.empty()) return;

  LessonProgress progress{before.steps, grade.status() == Verdict::passed, fingerprint};
  for (size_t i = 0; i < grade.steps.size(); ++i) {
    progress.steps[i].status = name_of(grade.steps[i].trial.verdict);
    progress.steps[i].missed_habits = grade.steps[i].missed_habits();
  }
  try {
    save_progress(course, grade.lesson, progress);
  } catch (const std::filesystem::filesystem_error& error) {
    print(fmt::format("Your progress was not saved in {}: {}\n", short_path(course.state_folder()),
                      error.code().message()));
  }
}

int exit_status_of(const std::vector<LessonGrade>& grades) {
  if (all_passed(grades)) return exit_passed;
  const bool only_machine_at_fault = count_required_steps(grades, Verdict::not_graded) > 0 &&
                                     count_required_steps(grades, Verdict::failed) == 0;
  return only_machine_at_fault ? exit_cannot_run : exit_fell_short;
}

}  // namespace

std::vector<LessonGrade> check_and_report(const Course& course,
                                          const std::vector<Submission>& submissions,
                                          const Machine& machine, std::uint64_t seed) {
  print(device_line(machine) + fmt::format("Seed: {}\n", seed));
  // Taken first, since the student may save again while the check runs.
  std::map<std::filesystem::path, std::string> fingerprints;
  for (const Submission& each : submissions)
    fingerprints[each.source] = fingerprint_of(each.source);

  StatusLine status;
  const auto on_graded = [&](const LessonGrade& lesson_grade) {
    status.clear();
    print(lesson_text(lesson_grade, machine));
    remember(course, lesson_grade, fingerprints[lesson_grade.source]);
  };
  std::vector<LessonGrade> grades =
      grade(submissions, {.machine = machine,
                          .seed = seed,
                          .on_progress = [&](const std::string& text) { status.show(text); },
                          .on_graded = on_graded});

  const bool estimates = !machine.on_gpu() && machine.gives_estimates;
  if (grades.size() == 1 && !machine.on_gpu()) {
    print(closing_text(grades, machine));  // The verdict does not wait for the estimates.
    if (!estimates) return grades;
    const std::vector<Measurement> solution = estimate_steps(submissions, machine, grades);
    print(estimates_text(grades[0], solution, exchange_last_try(course, grades[0], machine),
                         machine));
    return grades;
  }
  if (estimates) estimate_steps(submissions, machine, grades);
  if (count_steps(grades, Verdict::passed) > 0) print(summary_table(grades, machine));
  print(closing_text(grades, machine));
  return grades;
}

int check_command(const Options& options) {
  const Course course = open_course();
  const std::vector<Submission> submissions = submissions_for(course, options);
  const Machine machine = prepare_machine(options);
  const std::uint64_t seed = choose_seed(options);

  const std::vector<LessonGrade> grades = check_and_report(course, submissions, machine, seed);
  const Json report = check_report(machine.name, seed, grades)
                          .with("skipped", announce_skipped_lessons(course, options));
  if (!options.json.empty()) report.save(options.json);
  if (!options.junit.empty()) write_file(options.junit, junit_of_check(report));
  for (const LessonGrade& grade : grades) {
    if (grade.source == course.solution_file(grade.lesson))
      print(audit_lesson(course, grade, machine));
  }
  return exit_status_of(grades);
}

}  // namespace ladder
