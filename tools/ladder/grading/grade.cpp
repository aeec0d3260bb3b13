#include "tools/ladder/grading/grade.hpp"

#include <algorithm>
#include <cmath>

#include "common/report/serialize.hpp"

namespace ladder {
namespace {

/// Whole scores are written as integers, which is how a gradebook expects them.
Json score_json(double score) {
  return score == std::floor(score) ? Json(static_cast<std::int64_t>(score)) : Json(score);
}

Json points_json(const Points& points) {
  if (points.possible == 0) return {};
  return Json::object(
      {{"score", score_json(points.earned)}, {"max_score", score_json(points.possible)}});
}

Json technique_json(const Technique& technique) {
  return Json::object({{"name", technique.name}, {"met", technique.met}});
}

Json skipped_json(const Skipped& skipped) {
  return Json::object({{"what", skipped.what}, {"why", skipped.why}});
}

Json step_json(const StepGrade& grade) {
  const Trial& trial = grade.trial;
  return Json::object({{"step", grade.step.number},
                       {"title", grade.step.title},
                       {"optional", grade.step.optional},
                       {"status", name_of(trial.verdict)},
                       {"score", score_json(grade.points().earned)},
                       {"max_score", score_json(grade.points().possible)},
                       {"correctness", points_json(grade.correctness)},
                       {"technique", points_json(grade.technique)},
                       {"speed", points_json(grade.speed)},
                       {"speed_ratio", grade.speed_ratio ? Json(*grade.speed_ratio) : Json()},
                       {"cases", trial.cases},
                       {"failing_case", trial.failing_case},
                       {"passed_groups", to_json(trial.credit.passed_groups)},
                       {"failed_groups", to_json(trial.credit.failed_groups)},
                       {"reason", trial.reason},
                       {"sanitizer_clean", grade.sanitizer_clean},
                       {"findings", to_json(trial.findings)},
                       {"techniques", Json::array(trial.techniques, technique_json)},
                       {"measurements", to_json(trial.measurements)},
                       {"skipped", Json::array(trial.skipped, skipped_json)}});
}

Json lesson_json(const LessonGrade& grade) {
  return Json::object({{"lesson", grade.lesson.name},
                       {"file", grade.source.string()},
                       {"status", name_of(grade.status())},
                       {"score", score_json(grade.points().earned)},
                       {"max_score", score_json(grade.points().possible)},
                       {"steps", Json::array(grade.steps, step_json)},
                       {"findings", to_json(grade.all_findings())}});
}

}  // namespace

Points operator+(const Points& left, const Points& right) {
  return {left.earned + right.earned, left.possible + right.possible};
}

std::vector<std::string> StepGrade::missed_habits() const {
  std::vector<std::string> habits;
  if (trial.verdict != Verdict::passed) return habits;
  for (const Technique& habit : trial.techniques) {
    const bool is_new = std::count(habits.begin(), habits.end(), habit.name) == 0;
    if (!habit.met && is_new) habits.push_back(habit.name);
  }
  return habits;
}

Points LessonGrade::points() const {
  Points sum;
  for (const StepGrade& grade : steps) sum = sum + grade.points();
  return sum;
}

Verdict LessonGrade::status() const {
  if (has_error(file_findings)) return Verdict::failed;
  for (const Verdict verdict : {Verdict::passed, Verdict::not_started}) {
    const auto agrees = [&](const StepGrade& grade) {
      return grade.step.optional || grade.trial.verdict == verdict;
    };
    if (std::all_of(steps.begin(), steps.end(), agrees)) return verdict;
  }
  return Verdict::failed;
}

std::vector<Finding> LessonGrade::all_findings() const {
  std::vector<Finding> findings = file_findings;
  for (const StepGrade& grade : steps) add_findings(findings, grade.trial.findings);
  return findings;
}

bool all_passed(const std::vector<LessonGrade>& grades) {
  return std::all_of(grades.begin(), grades.end(),
                     [](const LessonGrade& grade) { return grade.status() == Verdict::passed; });
}

int count_steps(const std::vector<LessonGrade>& grades,
                const std::function<bool(const StepGrade&)>& predicate) {
  std::ptrdiff_t count = 0;
  for (const LessonGrade& grade : grades) {
    count += std::count_if(grade.steps.begin(), grade.steps.end(), predicate);
  }
  return static_cast<int>(count);
}

int count_steps(const std::vector<LessonGrade>& grades, Verdict verdict) {
  return count_steps(grades,
                     [&](const StepGrade& grade) { return grade.trial.verdict == verdict; });
}

int count_required_steps(const std::vector<LessonGrade>& grades, Verdict verdict) {
  return count_steps(grades, [&](const StepGrade& grade) {
    return !grade.step.optional && grade.trial.verdict == verdict;
  });
}

Json check_report(const std::string& device, std::uint64_t seed,
                  const std::vector<LessonGrade>& grades) {
  return make_report(device, {{"passed", all_passed(grades)},
                              {"seed", seed},
                              {"lessons", Json::array(grades, lesson_json)}});
}

}  // namespace ladder
