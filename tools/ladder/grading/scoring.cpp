#include "tools/ladder/grading/scoring.hpp"

#include <algorithm>
#include <cmath>

namespace ladder {
namespace {

/// The GPU's trial, with what the CPU device saw added to it.
Trial with_cpu_checks(Trial trial, const Trial& cpu_trial) {
  if (is_conclusive(cpu_trial)) {
    add_findings(trial.findings, cpu_trial.findings);
    trial.techniques = cpu_trial.techniques;
  } else if (trial.verdict != Verdict::not_graded) {
    trial.skipped.push_back(
        {"the CPU device's checks",
         why_inconclusive(cpu_trial) +
             "\nThe GPU alone graded this step, and it cannot give technique points."});
  }
  return trial;
}

/// Only the sanitizer knows the line of a bad access, so its findings lead.
Trial with_sanitizer(Trial trial, const Trial& sanitized) {
  if (sanitized.verdict == Verdict::failed) {
    trial.verdict = Verdict::failed;
    trial.failing_case = sanitized.failing_case;
  } else if (sanitized.verdict == Verdict::not_graded && trial.verdict == Verdict::passed) {
    trial.skipped.push_back({"compute-sanitizer", sanitized.reason});
  }
  trial.findings.insert(trial.findings.begin(), sanitized.findings.begin(),
                        sanitized.findings.end());
  return trial;
}

Trial combine(const Evidence& evidence) {
  Trial trial = evidence.gpu.value_or(evidence.cpu.value_or(Trial{}));
  if (evidence.gpu && evidence.cpu) trial = with_cpu_checks(trial, *evidence.cpu);
  for (const Trial& sanitized : evidence.sanitized) trial = with_sanitizer(trial, sanitized);
  trial.skipped.insert(trial.skipped.end(), evidence.skipped.begin(), evidence.skipped.end());
  if (trial.verdict != Verdict::passed) trial.measurements.clear();
  return trial;
}

double rounded(double points) { return std::round(points * 100) / 100; }

Points correctness_points(const Step& step, const Trial& trial) {
  if (trial.verdict == Verdict::passed) return {step.points, step.points};
  const auto passed = static_cast<double>(trial.credit.passed_groups.size());
  const auto failed = static_cast<double>(trial.credit.failed_groups.size());
  return {failed == 0 ? 0 : rounded(step.points * passed / (passed + failed)), step.points};
}

/// What is possible depends on the machine alone, so that no answer can shrink its own maximum.
Points technique_points(const Step& step, const Evidence& evidence, bool passed) {
  if (!evidence.cpu) return {};
  if (!passed || !is_conclusive(*evidence.cpu)) return {0, step.technique_points};

  const std::vector<Technique>& techniques = evidence.cpu->techniques;
  if (techniques.empty()) return {};
  const auto met = std::count_if(techniques.begin(), techniques.end(),
                                 [](const Technique& technique) { return technique.met; });
  const double share = static_cast<double>(met) / static_cast<double>(techniques.size());
  return {rounded(step.technique_points * share), step.technique_points};
}

Points speed_points(const Step& step, const Evidence& evidence, bool passed) {
  if (!evidence.speed_counts) return {};
  if (!passed) return {0, step.speed_points};
  if (!evidence.speed_ratio) return {};
  if (*evidence.speed_ratio >= step.speed_thresholds.full)
    return {step.speed_points, step.speed_points};
  const bool earns_half = *evidence.speed_ratio >= step.speed_thresholds.half;
  return {earns_half ? step.speed_points / 2 : 0, step.speed_points};
}

}  // namespace

bool is_conclusive(const Trial& cpu_trial) {
  return cpu_trial.verdict != Verdict::not_graded && !cpu_trial.out_of_time;
}

std::string why_inconclusive(const Trial& cpu_trial) {
  return cpu_trial.out_of_time ? "the code takes too long on the CPU device" : cpu_trial.reason;
}

std::optional<double> speed_ratio(const std::vector<Measurement>& code,
                                  const std::vector<Measurement>& reference) {
  std::vector<double> ratios;
  for (const Measurement& ours : code) {
    for (const Measurement& theirs : reference) {
      const bool both_timed = main_seconds(ours) > 0 && main_seconds(theirs) > 0;
      if (ours.label != theirs.label || !both_timed) continue;
      ratios.push_back(main_seconds(theirs) / main_seconds(ours));
    }
  }
  if (ratios.empty()) return std::nullopt;
  return geometric_mean(ratios);
}

StepGrade score_step(const Step& step, const Evidence& evidence) {
  const Trial trial = combine(evidence);
  const bool passed = trial.verdict == Verdict::passed;
  const auto is_clean = [](const Trial& sanitized) {
    return sanitized.verdict == Verdict::passed && sanitized.findings.empty();
  };
  return {.step = step,
          .trial = trial,
          .correctness = correctness_points(step, trial),
          .technique = technique_points(step, evidence, passed),
          .speed = speed_points(step, evidence, passed),
          .speed_ratio = passed ? evidence.speed_ratio : std::nullopt,
          .sanitizer_clean =
              !evidence.sanitized.empty() &&
              std::all_of(evidence.sanitized.begin(), evidence.sanitized.end(), is_clean)};
}

}  // namespace ladder
