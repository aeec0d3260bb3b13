#include "tests/mistakes/surprises.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"

namespace ladder::mistakes {
namespace {

std::string unless(bool is_as_expected, const std::string& surprise) {
  return is_as_expected ? "" : surprise + '\n';
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string expect_verdict(const StepGrade& grade, Verdict verdict) {
  return unless(grade.trial.verdict == verdict,
                fmt::format("step {} is {}, not {}", grade.step.number,
                            name_of(grade.trial.verdict), name_of(verdict)));
}

std::string expect_untouched(const StepGrade& grade) {
  return expect_verdict(grade, Verdict::not_started) +
         unless(grade.points().earned == 0, "a step that is not started has points");
}

std::string expect_flawless(const StepGrade& grade) {
  const double all_points = grade.step.points + grade.step.technique_points;
  return expect_verdict(grade, Verdict::passed) +
         unless(grade.trial.findings.empty(), "a correct step has a finding") +
         unless(grade.points().earned == all_points, "a correct step lacks points");
}

std::string expect_words(const Finding& finding, const Diagnosis& diagnosis,
                         const std::string& source) {
  const std::vector<std::string> lines = split_lines(source);
  const bool has_line = finding.line >= 1 && finding.line <= std::ssize(lines);
  std::string surprises =
      unless(
          finding.kind == diagnosis.kind,
          fmt::format("the kind is {}, not {}", name_of(finding.kind), name_of(diagnosis.kind))) +
      unless(contains(has_line ? lines[finding.line - 1] : "", diagnosis.code),
             fmt::format("line {} is blamed, which lacks `{}`", finding.line, diagnosis.code));
  for (const std::string& phrase : diagnosis.phrases) {
    surprises += unless(contains(finding.message, phrase), "it does not say: " + phrase);
  }
  return surprises;
}

/// An error costs points, and a broken rule costs all. A warning costs some if it is about a habit.
std::string expect_penalty(const StepGrade& grade, const Diagnosis& diagnosis) {
  if (diagnosis.severity == Severity::error) {
    return expect_verdict(grade, Verdict::failed) +
           unless(grade.step.optional || grade.points().earned < grade.step.points,
                  "a faulty step has its full points") +
           unless(grade.points().earned == 0 || diagnosis.kind != Kind::technique,
                  "a step without its idea has points");
  }
  const bool is_habit = diagnosis.kind == Kind::technique || diagnosis.kind == Kind::uncoalesced ||
                        diagnosis.kind == Kind::bank_conflict;
  return expect_verdict(grade, Verdict::passed) +
         unless((grade.technique.earned < grade.technique.possible) == is_habit,
                "the technique points do not match the warning");
}

/// A learner acts on the first finding, so that is the one that must name the cause.
std::string expect_diagnosis(const StepGrade& grade, const Diagnosis& diagnosis,
                             const std::string& source) {
  const std::vector<Finding>& findings = grade.trial.findings;
  const auto first = std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.severity == diagnosis.severity;
  });
  if (first == findings.end()) return fmt::format("there is no {}\n", name_of(diagnosis.severity));

  const auto is_also_expected = [&](const Finding& finding) {
    return finding.kind == diagnosis.also;
  };
  return expect_penalty(grade, diagnosis) + expect_words(*first, diagnosis, source) +
         unless(!diagnosis.also || std::any_of(findings.begin(), findings.end(), is_also_expected),
                "the second finding is missing");
}

}  // namespace

std::string surprises_in(const LessonGrade& grade, const Attempt& attempt,
                         const std::string& source) {
  std::string surprises =
      unless(attempt.step <= std::ssize(grade.steps), "the lesson has no such step") +
      unless(grade.file_findings.empty(), "there is a finding that no step owns");
  for (const StepGrade& step : grade.steps) {
    const bool is_attempted = step.step.number == attempt.step;
    if (is_attempted && attempt.diagnosis) {
      surprises += expect_diagnosis(step, *attempt.diagnosis, source);
    } else if (is_attempted || attempt.has_solved(step.step.number)) {
      surprises += expect_flawless(step);
    } else {
      surprises += expect_untouched(step);
    }
  }
  return surprises;
}

}  // namespace ladder::mistakes
