#include "tools/ladder/grading/examination.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/ladder/cluster/launcher.hpp"
#include "tools/ladder/grading/sanitizer.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

using toolchain::Build;
using toolchain::Device;

constexpr double sanitizer_slowdown = 10;

/// The sanitizer is a second opinion, and is not worth a longer wait than this.
constexpr double sanitizer_limit_seconds = 60;

/// Progress resets a case's clock, so this ends a loop that launches kernels for ever.
constexpr double step_limit_seconds = 600;

/// The environment of a process that runs beside others: idle library threads must not spin.
std::map<std::string, std::string> sharing_the_cores() {
  return {{"OPENBLAS_NUM_THREADS", "1"}, {"OMP_WAIT_POLICY", "passive"}};
}

/// The verdict on a step that `harness` lacks, or nothing if the step can run.
std::optional<Trial> obstacle_to(const Step& step, const Build& harness) {
  if (harness.omitted_functions.contains(step.function)) return Trial{Verdict::not_started};
  const auto obstacle = harness.obstacles.find(step.function);
  if (obstacle != harness.obstacles.end()) return judge_obstacle(obstacle->second);
  if (harness.executable.empty()) return judge_obstacle({harness.findings, harness.unsupported});
  return std::nullopt;
}

/// `trial`, led by what the compiler said of the code that the step uses. A local variable that is
/// read before it is set fails the step even if it happened to hold the right value.
Trial with_remarks(Trial trial, const Step& step, const Build& harness) {
  const auto remarks = harness.findings_by_function.find(step.function);
  const bool has_run = trial.verdict == Verdict::passed || trial.verdict == Verdict::failed;
  if (!has_run || remarks == harness.findings_by_function.end()) return trial;
  trial.findings.insert(trial.findings.begin(), remarks->second.begin(), remarks->second.end());
  if (has_error(remarks->second)) {
    trial.verdict = Verdict::failed;
    trial.out_of_time = false;
    trial.credit = {};
  }
  return trial;
}

bool uses_shared_memory(const std::filesystem::path& source) {
  return read_file(source).find("__shared__") != std::string::npos;
}

bool has_compile_error(const Trial& trial) {
  return std::any_of(trial.findings.begin(), trial.findings.end(), [](const Finding& finding) {
    return is_error(finding) && finding.kind == Kind::compile;
  });
}

}  // namespace

Examination::Examination(const Submission& submission, const GradingOptions& options)
    : submission_(submission), options_(options), evidence_(submission.lesson.steps.size()) {
  const bool speed_counts = options.machine.on_gpu() && exists(submission.reference);
  for (Evidence& evidence : evidence_) evidence.speed_counts = speed_counts;
}

std::vector<Job> Examination::build_jobs() {
  std::vector<Job> jobs;
  if (options_.machine.on_gpu()) {
    jobs.emplace_back([this] { gpu_harness_ = build(submission_.source, Device::gpu); });
  }
  if (options_.machine.has_cpu_device()) {
    jobs.emplace_back([this] { cpu_harness_ = build(submission_.source, Device::cpu); });
  }
  if (races_reference()) {
    jobs.emplace_back([this] { reference_harness_ = build(submission_.reference, Device::gpu); });
  }
  return jobs;
}

std::vector<Job> Examination::cpu_device_jobs() {
  std::vector<Job> jobs;
  if (!options_.machine.has_cpu_device()) return jobs;
  for (const Step& step : submission_.lesson.steps) {
    jobs.emplace_back([this, &step] { evidence_of(step).cpu = try_on_cpu_device(step); });
  }
  return jobs;
}

std::vector<Job> Examination::sanitizer_jobs() {
  std::vector<Job> jobs;
  if (options_.machine.equipment.sanitizer.empty()) return jobs;
  for (const Step& step : submission_.lesson.steps) {
    if (!needs_gpu(step) || obstacle_to(step, gpu_harness_)) continue;
    jobs.emplace_back([this, &step] {
      Evidence& evidence = evidence_of(step);
      evidence.sanitized.push_back(try_sanitized(step, "memcheck"));
      if (needs_racecheck(step)) {
        evidence.sanitized.push_back(try_sanitized(step, "racecheck"));
      }
    });
  }
  return jobs;
}

void Examination::run_on_gpu() {
  for (const Step& step : submission_.lesson.steps) {
    if (!needs_gpu(step)) continue;
    const Trial trial = try_on_gpu(gpu_harness_, step, "full");
    Evidence& evidence = evidence_of(step);
    evidence.gpu = trial;
    if (evidence.speed_counts && step.speed_points > 0 && trial.verdict == Verdict::passed) {
      race_reference(step);
    }
  }
}

LessonGrade Examination::grade() const {
  LessonGrade grade{.lesson = submission_.lesson, .source = submission_.source};
  for (const Step& step : submission_.lesson.steps) {
    grade.steps.push_back(score_step(step, evidence_of(step)));
  }
  const std::vector<Finding> owned = grade.all_findings();
  for (const Finding& finding : file_findings()) {
    const bool is_owned = std::find(owned.begin(), owned.end(), finding) != owned.end();
    if (!is_owned) grade.file_findings.push_back(finding);
  }
  return grade;
}

Build Examination::build(const std::filesystem::path& source, Device device) const {
  return options_.build({.source = source,
                         .device = device,
                         .product = toolchain::Product::harness,
                         .lesson = submission_.lesson.name,
                         .functions = submission_.lesson.functions(),
                         .optional_functions = submission_.lesson.optional_functions(),

                         .on_progress = options_.on_progress});
}

bool Examination::is_reference() const { return submission_.source == submission_.reference; }

bool Examination::races_reference() const {
  const std::vector<Step>& steps = submission_.lesson.steps;
  return !is_reference() && std::any_of(steps.begin(), steps.end(), [this](const Step& step) {
    return evidence_of(step).speed_counts && step.speed_points > 0;
  });
}

bool Examination::needs_gpu(const Step& step) const {
  if (!options_.machine.on_gpu()) return false;
  const std::optional<Trial>& cpu = evidence_of(step).cpu;
  return !cpu || !is_conclusive(*cpu) || cpu->verdict == Verdict::passed;
}

/// racecheck is slow, above all inside cuBLAS, and watches only shared memory. The CPU device finds
/// more races, and sooner.
bool Examination::needs_racecheck(const Step& step) const {
  const Evidence& evidence = evidence_of(step);
  if (evidence.cpu && is_conclusive(*evidence.cpu)) return false;
  return evidence.sanitized.back().verdict == Verdict::passed &&
         uses_shared_memory(submission_.source);
}

/// Where nvcc has built the file, only it may say that the file does not compile.
std::vector<Finding> Examination::file_findings() const {
  const bool on_gpu = options_.machine.on_gpu();
  const bool ignore_compile_findings = on_gpu || !cpu_harness_.unsupported.empty();
  std::vector<Finding> findings = gpu_harness_.findings;
  for (const Finding& finding : cpu_harness_.findings) {
    if (finding.kind != Kind::compile || !ignore_compile_findings) findings.push_back(finding);
  }
  return findings;
}

Trial Examination::try_on_cpu_device(const Step& step) const {
  const bool on_gpu = options_.machine.on_gpu();
  if (const auto nvcc_verdict = on_gpu ? obstacle_to(step, gpu_harness_) : std::nullopt) {
    return *nvcc_verdict;
  }
  if (const std::optional<Trial> obstacle = obstacle_to(step, cpu_harness_)) {
    const bool is_valid_cuda = on_gpu && has_compile_error(*obstacle);
    return is_valid_cuda ? Trial{.reason = "the CPU device cannot compile it"} : *obstacle;
  }
  Command command = harness_command(cpu_harness_, step, "full");
  command.environment = sharing_the_cores();
  return with_remarks(judge_step(run(command, step, {Device::cpu, "CPU device"})), step,
                      cpu_harness_);
}

Trial Examination::try_sanitized(const Step& step, const std::string& tool) const {
  Command command =
      harness_command(gpu_harness_, step, "sanitized",
                      sanitizer_arguments(options_.machine.equipment.sanitizer, tool));
  command.limit_seconds = sanitizer_limit_seconds;
  command.environment = sharing_the_cores();
  return judge_sanitized(run(command, step, {Device::gpu, tool, sanitizer_slowdown}),
                         submission_.source);
}

Trial Examination::try_on_gpu(const Build& harness, const Step& step, const char* scope) const {
  if (const std::optional<Trial> obstacle = obstacle_to(step, harness)) return *obstacle;
  const Command command = harness_command(harness, step, scope);
  return with_remarks(judge_step(run(command, step, {Device::gpu, "GPU"})), step, harness);
}

void Examination::race_reference(const Step& step) {
  Evidence& evidence = evidence_of(step);
  const std::vector<Measurement> ours = evidence.gpu.value_or(Trial{}).measurements;
  const std::vector<Measurement> theirs =
      is_reference() ? ours : try_on_gpu(reference_harness_, step, "speed").measurements;
  evidence.speed_ratio = speed_ratio(ours, theirs);
  if (ours.empty() && !theirs.empty()) {
    evidence.speed_ratio = 0;  // The machine had room for the timed cases, except with this code.
  } else if (!evidence.speed_ratio) {
    evidence.skipped.push_back({"speed points", "the reference solution gave no time to compare"});
  } else if (*evidence.speed_ratio < step.speed_thresholds.full) {
    // Another user of the GPU can slow one run, so points are lost only by being slow twice.
    const Trial again = try_on_gpu(gpu_harness_, step, "speed");
    evidence.speed_ratio = std::max(evidence.speed_ratio, speed_ratio(again.measurements, theirs));
  }
}

Command Examination::harness_command(const Build& harness, const Step& step, const char* scope,
                                     std::vector<std::string> worker) const {
  std::vector<std::string> words = {
      harness.judge, "--step", std::to_string(step.number), "--seed", std::to_string(options_.seed),
      "--scope",     scope};
  for (const std::vector<std::int64_t>& sizes : step.hidden_cases) {
    std::vector<std::string> numbers;
    for (const std::int64_t size : sizes) numbers.push_back(std::to_string(size));
    words.insert(words.end(), {"--hidden", join(numbers, ",")});
  }
  worker.push_back(harness.executable);
  for (const std::string& word : worker) words.insert(words.end(), {"--worker", word});
  return {.arguments = words, .limit_seconds = step_limit_seconds};
}

Transcript Examination::run(Command command, const Step& step, const Venue& venue) const {
  const ScratchFolder folder(scratch_parent(venue.device));  // For any files that the code writes.
  command.folder = folder.path();
  Limits limits = options_.limits;
  limits.time_scale *= venue.slowdown;
  if (options_.run) return options_.run(command, limits, venue.device);
  return run_on(venue.device, command, limits, [&](const std::string& text) {
    if (!options_.on_progress) return;
    options_.on_progress(fmt::format("lesson {}, step {} ({}): {}", submission_.lesson.number(),
                                     step.number, venue.name, text));
  });
}

}  // namespace ladder
