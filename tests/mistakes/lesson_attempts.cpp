/// @file
/// Grades a lesson's starter, its solution and the attempts in its YAML file, on the CPU device.
///
///     lesson_attempts LESSON [WORDS]
///
/// With WORDS it grades only those that have them in their name, and always shows the reports.

#include <fmt/core.h>

#include <cstdio>
#include <set>

#include "common/report/text.hpp"
#include "tests/mistakes/compose.hpp"
#include "tests/mistakes/surprises.hpp"
#include "tools/ladder/course/course.hpp"
#include "tools/ladder/grading/grader.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::mistakes {
namespace {

namespace fs = std::filesystem;

/// Hints are found by a habit's name, so `lesson.yaml` must spell each as the harness does.
std::string habits_out_of_step(const LessonGrade& of_solution) {
  std::string surprises;
  for (const StepGrade& grade : of_solution.steps) {
    std::set<std::string> judged;
    std::set<std::string> hinted;
    for (const Technique& habit : grade.trial.techniques) judged.insert(habit.name);
    for (const auto& [habit, hints] : grade.step.habit_hints) hinted.insert(habit);
    if (judged == hinted) continue;
    surprises += fmt::format("step {}'s `habit_hints` must be for: {}\n", grade.step.number,
                             join({judged.begin(), judged.end()}, ", "));
  }
  return surprises;
}

class LessonTest {
 public:
  LessonTest(const Course& course, const std::string& lesson, std::optional<std::string> words)
      : lesson_(course.lesson(lesson)),
        solution_(course.solution_file(lesson_)),
        words_(std::move(words)) {}

  bool passes() {
    const fs::path starter = build_folder_ / "starters" / lesson_.name / lesson_.source_name();
    check({.name = "the starter"}, starter);
    Attempt everything = {.name = "the solution"};
    for (const Step& step : lesson_.steps) everything.solved_steps.push_back(step.number);
    check(everything, solution_);
    for (const Attempt& attempt : attempts_at(lesson_)) check(attempt, std::nullopt);

    fmt::print("{} of {} got the grade that they deserve\n", checked_ - failed_, checked_);
    return checked_ > 0 && failed_ == 0;
  }

 private:
  /// The file is kept, so that `ladder check --file` can repeat a failure.
  fs::path hand_in(const Attempt& attempt) const {
    fs::path file =
        build_folder_ / "attempts" / lesson_.name / attempt.name / lesson_.source_name();
    write_file(file, compose(read_file(solution_), attempt));
    return file;
  }

  /// Grades `file`, and says what is amiss.
  std::string judge(const Attempt& attempt, const fs::path& file) const {
    const GradingOptions options = {.machine = machine_,
                                    .limits = {.time_scale = attempt.time_scale}};
    const LessonGrade result = grade({{lesson_, file}}, options).front();
    std::string surprises = surprises_in(result, attempt, read_file(file));
    if (file == solution_) surprises += habits_out_of_step(result);
    if (words_ || !surprises.empty()) fmt::print("{}", lesson_text(result, machine_));
    return surprises;
  }

  void check(const Attempt& attempt, const std::optional<fs::path>& file) {
    if (attempt.name.find(words_.value_or("")) == std::string::npos) return;
    std::string surprises;
    try {
      surprises = judge(attempt, file ? *file : hand_in(attempt));
    } catch (const std::invalid_argument& error) {
      surprises = error.what();
    }
    ++checked_;
    if (!surprises.empty()) ++failed_;
    fmt::print("{}: {}\n{}", surprises.empty() ? "ok" : "FAILED", attempt.name,
               indent(surprises, 2));
    std::fflush(stdout);
  }

  const fs::path build_folder_ = LADDER_BINARY_DIR;
  const Machine machine_ = choose_machine(DeviceChoice::cpu, inspect_equipment(DeviceChoice::cpu));
  Lesson lesson_;
  fs::path solution_;
  std::optional<std::string> words_;
  int checked_ = 0;
  int failed_ = 0;
};

}  // namespace
}  // namespace ladder::mistakes

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw std::invalid_argument("usage: lesson_attempts LESSON [WORDS]");
  const auto words = argc == 3 ? std::optional<std::string>(argv[2]) : std::nullopt;
  return ladder::mistakes::LessonTest(ladder::Course::find(), argv[1], words).passes() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
