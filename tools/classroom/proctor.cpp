#include "tools/classroom/proctor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/report/text.hpp"
#include "tools/classroom/digest.hpp"
#include "tools/classroom/isolation/cell.hpp"
#include "tools/classroom/isolation/gpu_turn.hpp"
#include "tools/ladder/grading/parallel.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

std::string as_sentence(const std::string& text) {
  return text.ends_with('.') || text.ends_with('?') ? text : text + '.';
}

std::string first_error_in(const std::vector<Finding>& findings) {
  const auto error = std::find_if(findings.begin(), findings.end(), is_error);
  if (error == findings.end()) return "";
  return fmt::format("{}: {}", name_of(error->kind), gist_of(error->message));
}

/// A sentence for each way in which `grade` falls short.
std::vector<std::string> reasons_for(const LessonGrade& grade) {
  std::vector<std::string> reasons;
  if (has_error(grade.file_findings))
    reasons.push_back(as_sentence("The file: " + first_error_in(grade.file_findings)));
  std::string last_cause;
  for (const StepGrade& step : grade.steps) {
    const Trial& trial = step.trial;
    if (trial.verdict == Verdict::passed) continue;
    std::string cause = trial.verdict == Verdict::not_graded
                            ? "not graded: " + truncate(one_line(trial.reason), 300)
                            : first_error_in(trial.findings);
    if (trial.verdict == Verdict::not_started) cause = "not started";
    reasons.push_back(as_sentence(
        fmt::format("Step {}: {}", step.step.number, cause == last_cause ? "the same" : cause)));
    last_cause = cause;
  }
  return reasons;
}

}  // namespace

Proctor::Proctor(const Course& course, const Lesson& lesson, Policy policy, Machine machine,
                 Sandbox sandbox, std::optional<std::uint64_t> seed)
    : policy_(std::move(policy)),
      lesson_(policy_.apply_to(lesson)),
      machine_(std::move(machine)),
      sandbox_(std::move(sandbox)),
      seed_(seed),
      reference_(course.solution_file(lesson)),
      starter_(course.starter_text(lesson)) {
  const std::string seeds = seed ? std::to_string(*seed) : policy_.seed;
  terms_ = {.lesson = lesson.name,
            .heading = lesson.heading(),
            .course_version = course_version(course, lesson),
            .device_kind = name_of(machine_.device),
            .policy_digest = sha256_of(policy_.public_part(lesson).line() + seeds).substr(0, 12),
            .max_score = policy_.worth_of(lesson).value_or(full_marks())};
}

Result Proctor::register_answer(const Answer& answer) const {
  Result row{.student = answer.student,
             .max_score = terms_.max_score,
             .reasons = answer.notes,
             .course_version = terms_.course_version};
  if (answer.text) {
    row.file = answer.file;
    row.source = *answer.text;
    row.sha256 = sha256_of(row.source);
  } else {
    row.status = answer.status;
    if (row.status == missing) row.score = 0;
  }
  return row;
}

void Proctor::check_machine() const {
  if (machine_.has_cpu_device()) prepare_shared_cache();
  const bool has_reference = fs::exists(reference_);
  GradingOptions options{.machine = machine_};
  options.machine.equipment.sanitizer.clear();
  const LessonGrade control =
      examine(has_reference ? read_file(reference_) : starter_, {}, options);
  if (control.status() == (has_reference ? Verdict::passed : Verdict::not_started)) return;
  throw SetupError(
      fmt::format("nobody was graded, since even the {} fails here. Raise the course file's "
                  "limits, or try `ladder doctor`. {}",
                  has_reference ? "solution" : "starter", join(reasons_for(control), " ")));
}

void Proctor::grade_all(const std::vector<Result>& rows,
                        const std::function<void(const Result&)>& on_graded) const {
  // The GPU's timed runs wait for a quiet machine, so there the class goes in batches.
  const int cores = machine_.equipment.cores;
  const std::size_t batch_size =
      machine_.on_gpu() ? std::min(cores, machine_.equipment.gpu.max_processes) : rows.size();
  for (std::size_t first = 0; first < rows.size(); first += batch_size) {
    const std::size_t count = std::min(batch_size, rows.size() - first);
    const int cores_each = std::max(1, cores / static_cast<int>(count));
    std::vector<Job> jobs;
    for (std::size_t i = first; i < first + count; ++i)
      jobs.emplace_back([&, i] { on_graded(grade_row(rows[i], cores_each)); });
    run_jobs(jobs, cores);
  }
}

Result Proctor::grade_row(Result row, int cores) const {
  row.device = machine_.name;
  try {
    GradingOptions options{.machine = machine_,
                           .seed = seed_ ? *seed_ : seed_for(policy_.seed, row.sha256)};
    options.machine.equipment.cores = cores;
    row.seed = std::to_string(options.seed);
    fill_in(row, examine(row.source, reference_, options));
  } catch (const std::exception& fault) {
    row.reasons.push_back(as_sentence("Not graded: " + one_line(fault.what())));
  }
  return row;
}

LessonGrade Proctor::examine(const std::string& text, const fs::path& reference,
                             GradingOptions options) const {
  const Cell cell(sandbox_, policy_.limits, lesson_, text);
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

void Proctor::fill_in(Result& row, const LessonGrade& grade) const {
  for (const std::string& reason : reasons_for(grade)) row.reasons.push_back(reason);
  row.feedback =
      trim(without_color(lesson_text(grade, machine_) + closing_text({grade}, machine_)));
  row.report = check_report(machine_.name, 0, {grade})["lessons"].items().front();
  if (count_steps({grade}, Verdict::not_graded) > 0) return;

  const Points points = grade.points();
  row.status = name_of(grade.status());
  row.max_score = policy_.worth_of(lesson_).value_or(points.possible);
  row.score = points.possible > 0 ? points.earned * row.max_score / points.possible : 0;
}

/// All the points that can be measured on this machine.
double Proctor::full_marks() const {
  const bool speed_counts = machine_.on_gpu() && fs::exists(reference_);
  double points = 0;
  for (const Step& step : lesson_.steps) {
    points += step.points + (machine_.has_cpu_device() ? step.technique_points : 0) +
              (speed_counts ? step.speed_points : 0);
  }
  return points;
}

}  // namespace ladder::classroom
