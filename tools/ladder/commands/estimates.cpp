#include "tools/ladder/commands/estimates.hpp"

#include "common/report/serialize.hpp"
#include "tools/ladder/commands/program.hpp"
#include "tools/ladder/course/progress.hpp"
#include "tools/ladder/grading/estimating.hpp"
#include "tools/ladder/grading/parallel.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

constexpr double most_seconds = 30;

Trial estimate_file(const std::filesystem::path& file, const LessonGrade& grade,
                    const Machine& machine) {
  toolchain::BuildRequest request{.source = file,
                                  .product = toolchain::Product::program,
                                  .lesson = grade.lesson.name,
                                  .optional_functions = grade.lesson.optional_functions(),
                                  .optimized_for = architecture_for_estimates(machine)};
  toolchain::Arguments arguments = {"--timed", "--step"};
  for (const StepGrade& step : grade.steps) {
    request.functions.push_back(step.step.function);
    if (step.trial.verdict == Verdict::passed)
      arguments.push_back(std::to_string(step.step.number));
  }
  const toolchain::Build build = toolchain::build(request);
  if (build.executable.empty()) return {};
  Command command{.arguments = toolchain::Arguments{build.executable} + arguments,
                  .limit_seconds = most_seconds};
  ask_for_estimates(machine, build, cpu_device::Sampling::all, command);
  return judge_program(run_recorded(command, {.time_scale = 0}, nullptr));
}

bool was_timed(const StepGrade& step) {
  return step.trial.verdict == Verdict::passed && !step.trial.measurements.empty();
}

void adopt(const Trial& estimated, LessonGrade& grade) {
  for (StepGrade& step : grade.steps) {
    step.trial.measurements = estimated.measurements;
    std::erase_if(step.trial.measurements,
                  [&](const Measurement& it) { return it.step != step.step.number; });
  }
  grade.notes = estimated.notes;
  if (estimated.notes.empty() && estimated.verdict != Verdict::passed) {
    grade.notes = {
        "Some steps have no estimate. `ladder run` shows what stops them at a GPU's sizes."};
  }
}

std::vector<Measurement> measurements_in(const Json& array) {
  std::vector<Measurement> all;
  for (const Json& item : array.items()) all.push_back(measurement_from(item));
  return all;
}

}  // namespace

std::vector<Measurement> estimate_steps(const std::vector<Submission>& submissions,
                                        const Machine& machine, std::vector<LessonGrade>& grades) {
  std::vector<Trial> trials(grades.size());
  Trial of_solution;
  std::vector<Job> jobs;
  std::vector<size_t> timed;
  for (size_t i = 0; i < grades.size(); ++i) {
    if (std::none_of(grades[i].steps.begin(), grades[i].steps.end(), was_timed)) continue;
    timed.push_back(i);
    jobs.emplace_back(
        [&, i] { trials[i] = estimate_file(submissions[i].source, grades[i], machine); });
  }
  const Submission& first = submissions.front();
  if (grades.size() == 1 && !jobs.empty() && first.source != first.reference &&
      std::filesystem::exists(first.reference)) {
    jobs.emplace_back(
        [&] { of_solution = estimate_file(first.reference, grades.front(), machine); });
  }
  StatusLine status;
  if (!jobs.empty()) status.show("estimating the times on " + with_article(machine.stands_for));
  run_jobs(jobs, machine.equipment.cores);
  for (const size_t i : timed) adopt(trials[i], grades[i]);
  return of_solution.measurements;
}

std::vector<Measurement> exchange_last_try(const Course& course, const LessonGrade& grade,
                                           const Machine& machine) {
  if (!course.has_workspace() || grade.source != course.student_file(grade.lesson)) return {};
  std::vector<Measurement> now;
  for (const StepGrade& step : grade.steps)
    now.insert(now.end(), step.trial.measurements.begin(), step.trial.measurements.end());
  const std::string file = course.state_folder() / (grade.lesson.name + ".estimates.json");
  const std::string version = fingerprint_of(grade.source);
  Json before = Json::array({});
  try {
    const std::optional<Json> kept = Json::load(file);
    if (kept && (*kept)["gpu"].text() == machine.stands_for.name)
      before = (*kept)[(*kept)["version"].text() == version ? "before" : "now"];
    std::vector<Measurement> last_try = measurements_in(before);
    if (!now.empty())
      Json::object({{"gpu", machine.stands_for.name},
                    {"version", version},
                    {"now", to_json(now)},
                    {"before", before}})
          .save(file);
    return last_try;
  } catch (const std::runtime_error&) {
    std::error_code ignored;
    std::filesystem::remove(file,
                            ignored);  // It is damaged, or cannot be written. Nothing needs it.
    return {};
  }
}

}  // namespace ladder
