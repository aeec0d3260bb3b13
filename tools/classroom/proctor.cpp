#include "tools/classroom/proctor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/report/text.hpp"
#include "tools/classroom/digest.hpp"
#include "tools/classroom/isolation/cell.hpp"
#include "tools/classroom/isolation/gpu_turn.hpp"
#include "tools/ladder/grading/parallel.hpp"
#include "tools/ladder/views/findings_view.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

/// A run is stored in the lesson's own points, where no weight of 0 can hide a share.
Lesson without_weights(const Lesson& lesson, Policy policy) {
  policy.weights = {};
  return policy.apply_to(lesson);
}

/// A limit or a sandbox can stop a compiler or a run, but cannot make a result wrong.
bool shows_fault_in_lesson(const StepGrade& grade) {
  const std::vector<Finding>& findings = grade.trial.findings;
  return grade.trial.reason.starts_with("The lesson's") ||
         std::any_of(findings.begin(), findings.end(), [](const Finding& finding) {
           return is_error(finding) && finding.kind != Kind::compile &&
                  finding.kind != Kind::hang && finding.kind != Kind::crash;
         });
}

}  // namespace

Proctor::Proctor(const Course& course, const Lesson& lesson, Policy policy, Machine machine,
                 Sandbox sandbox, std::optional<std::uint64_t> seed)
    : policy_(std::move(policy)),
      lesson_(without_weights(lesson, policy_)),
      machine_(std::move(machine)),
      sandbox_(std::move(sandbox)),
      seed_(seed),
      reference_(course.solution_file(lesson)),
      starter_(course.starter_text(lesson)),
      course_version_(version_of(course.lesson_folder(lesson), reference_)) {
  const Json settings = policy_.public_part({lesson});
  conditions_ = short_digest(course_version_ + settings["limits"].line() +
                             (measurable().speed ? settings["speed"].line() : ""));
}

Measurable Proctor::measurable() const {
  return {machine_.has_cpu_device(), machine_.on_gpu() && fs::exists(reference_)};
}

bool Proctor::is_of_another_release(const Run& run) {
  return !run.report.is_null() &&
         (run.conditions.empty() || !run.course_version.starts_with(LADDER_VERSION "+"));
}

bool Proctor::is_stale(const Run& run) const {
  return !is_of_another_release(run) && run.conditions != conditions_;
}

void Proctor::check_machine() const {
  const bool has_reference = fs::exists(reference_);
  GradingOptions options{.machine = machine_};
  options.machine.equipment.sanitizer.clear();
  const LessonGrade control =
      examine({has_reference ? read_file(reference_) : starter_}, {}, options);
  if (control.status() == (has_reference ? Verdict::passed : Verdict::not_started)) return;
  const std::string command =
      fmt::format("`ladder check {}{}`", lesson_.number(), has_reference ? " --solution" : "");
  const std::string advice =
      std::any_of(control.steps.begin(), control.steps.end(), shows_fault_in_lesson)
          ? fmt::format("The lesson needs mending, and {} says more.", command)
          : fmt::format(
                "If {} does better, raise the course file's limits, or try `ladder doctor`.",
                command);
  throw SetupError(fmt::format("nobody was graded, since even the {} fails here. {} {}",
                               has_reference ? "solution" : "starter",
                               join(reasons_in(report_of(control)), " "), advice));
}

void Proctor::run_all(const std::vector<Result>& results,
                      const std::function<void(std::size_t, const Run&)>& on_run) const {
  // The GPU's timed runs wait for a quiet machine, so there the class goes in batches.
  const int cores = machine_.equipment.cores;
  const std::size_t batch_size =
      machine_.on_gpu() ? std::min(cores, machine_.equipment.gpu.max_processes) : results.size();
  for (std::size_t first = 0; first < results.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, results.size() - first);
    const int cores_each = std::max(1, cores / static_cast<int>(count));
    std::vector<Job> jobs;
    for (std::size_t i = first; i < first + count; ++i)
      jobs.emplace_back([&, i] { on_run(i, run_one(results[i], cores_each)); });
    run_jobs(jobs, cores);
  }
}

Run Proctor::run_one(const Result& result, int cores) const {
  Run run{.seed = result.run.seed,
          .device = machine_.name,
          .course_version = course_version_,
          .conditions = conditions_};
  try {
    if (run.seed.empty())
      run.seed = std::to_string(seed_ ? *seed_ : seed_for(policy_.seed, result.answer.sha256));
    GradingOptions options{.machine = machine_, .seed = std::stoull(run.seed)};
    options.machine.equipment.cores = cores;
    const LessonGrade grade = examine(*result.answer.code, reference_, options);
    run.report = report_of(grade);
    run.file_text = without_color(findings_text(grade.file_findings));
    for (const StepGrade& step : grade.steps)
      run.step_texts.push_back(without_color(step_text_without_points(step, lesson_, machine_)));
  } catch (const std::exception& fault) {
    run.fault = one_line(fault.what());
  }
  return run;
}

LessonGrade Proctor::examine(const Code& code, const fs::path& reference,
                             GradingOptions options) const {
  const Cell cell(sandbox_, policy_.limits, lesson_, code);
  options.build = [&](const toolchain::BuildRequest& request) {
    return request.source == reference ? toolchain::build(request) : cell.build(request);
  };
  options.run = [&](const Command& harness, const Limits& limits, toolchain::Device device) {
    return cell.run(harness, limits, device);
  };
  std::optional<GpuTurn> turn;
  if (machine_.on_gpu()) {
    turn.emplace();
    options.before_timing = [&] { turn->wait_until_alone(); };
  }
  LessonGrade graded = grade({{lesson_, cell.source(), reference}}, options).front();
  cell.require_room();
  graded.source = lesson_.source_name();
  return graded;
}

Json Proctor::report_of(const LessonGrade& grade) const {
  return check_report(machine_.name, 0, {grade})["lessons"].items().front();
}

}  // namespace ladder::classroom
