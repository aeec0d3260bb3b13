#include "tools/ladder/views/grade_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/ladder/views/findings_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

std::string points_text(const Points& points) {
  return fmt::format("{:g} of {:g} points", points.earned, points.possible);
}

/// What follows "step 1, shared tiles: ".
std::string outcome_of(const StepGrade& grade) {
  const Trial& trial = grade.trial;
  std::string status = status_text(name_of(trial.verdict));
  if (trial.verdict == Verdict::passed) {
    const Points points = grade.points();
    return fmt::format("{} {}{}", status, count_of(trial.cases, "case"),
                       points.possible > 0 ? ", " + points_text(points) : "");
  }
  if (trial.verdict == Verdict::not_graded) return status + "\n  " + printable(trial.reason);

  const auto first_error = std::find_if(trial.findings.begin(), trial.findings.end(), is_error);
  if (trial.verdict != Verdict::failed || first_error == trial.findings.end()) return status;
  const std::string kind = paint(Color::red, name_of(first_error->kind));
  return trial.failing_case.empty() ? kind
                                    : fmt::format("{} ({})", kind, printable(trial.failing_case));
}

std::string speed_text(const StepGrade& grade) {
  if (!grade.speed_ratio || grade.speed.earned == grade.speed.possible) return "";
  return fmt::format(
      "  It runs at {} of the reference solution's speed; full speed points need {}.\n",
      format_percent(*grade.speed_ratio), format_percent(grade.step.speed_thresholds.full));
}

std::string credit_text(const StepGrade& grade) {
  const Credit& credit = grade.trial.credit;
  if (grade.trial.verdict != Verdict::failed || grade.correctness.earned == 0) return "";
  return indent(
      wrap(printable(fmt::format("{}, for the groups of cases that pass. It fails on: {}.",
                                 points_text(grade.points()), join(credit.failed_groups, "; "))),
           98),
      2);
}

std::string skipped_text(const Skipped& skipped) {
  return printable(fmt::format("Skipped {}: {}\n", skipped.what, skipped.why));
}

/// A learner whose own test passed needs to hear why that proves nothing.
std::string luck_text(const std::vector<Finding>& findings) {
  const auto is_other_error = [](const Finding& finding) {
    return is_error(finding) && finding.kind != Kind::race && finding.kind != Kind::stream_order;
  };
  if (!has_error(findings) || std::any_of(findings.begin(), findings.end(), is_other_error))
    return "";
  return "  Such code can give the right result by luck, and a wrong one on another run or GPU.\n";
}

/// Whether `ladder hint` has something to say of how the step fared.
bool has_hints(const StepGrade& grade) {
  if (grade.trial.verdict == Verdict::failed) return !grade.step.hints.empty();
  const std::vector<std::string> missed = grade.missed_habits();
  return std::any_of(missed.begin(), missed.end(), [&](const std::string& habit) {
    return grade.step.habit_hints.contains(habit);
  });
}

std::string step_text(const StepGrade& grade, const Lesson& lesson, const Machine& machine) {
  const Trial& trial = grade.trial;
  const bool failed = trial.verdict == Verdict::failed;
  std::string text = fmt::format("step {}, {}{}: {}\n", grade.step.number, grade.step.title,
                                 grade.step.optional ? " (optional)" : "", outcome_of(grade));
  text += findings_text(trial.findings, failed) + luck_text(trial.findings) +
          output_text(trial.output) + speed_text(grade) + credit_text(grade);
  if (machine.on_gpu()) {
    for (const Skipped& skipped : trial.skipped) text += indent(skipped_text(skipped), 2);
  }
  if (has_hints(grade)) {
    text += fmt::format("  More: ladder hint {} --step {}\n", lesson.number(), grade.step.number);
  }
  return text;
}

/// Whether the step was timed in several configurations, each with its explanation.
bool is_study(const std::vector<Measurement>& measurements) {
  return measurements.size() > 1 && !measurements.front().explanation.empty();
}

void add_summary_rows(MeasurementTable& table, const Lesson& lesson, const StepGrade& grade) {
  std::vector<std::string> lead = {fmt::format("{:02}", lesson.number()),
                                   fmt::format("{} {}", grade.step.number, grade.step.title),
                                   status_text(name_of(grade.trial.verdict))};
  std::vector<Measurement> measurements = grade.trial.measurements;
  if (is_study(measurements)) measurements = {measurements.back()};
  if (measurements.empty()) measurements.emplace_back().label = grade.trial.failing_case;
  for (const Measurement& measurement : measurements) {
    table.rows.push_back({lead, measurement});
    lead.assign(lead.size(), "");
  }
}

std::string sanitizer_text(const std::vector<LessonGrade>& grades, const Equipment& equipment) {
  if (equipment.sanitizer.empty())
    return "Skipped compute-sanitizer: it is not installed, or was switched off.\n";
  const int clean =
      count_steps(grades, [](const StepGrade& grade) { return grade.sanitizer_clean; });
  if (clean == 0) return "";
  return fmt::format("compute-sanitizer was clean on the small cases of {}.\n",
                     count_of(clean, "step"));
}

/// Without a GPU every step skips the same things, so each is said once.
std::string cpu_coverage_text(const std::vector<LessonGrade>& grades) {
  std::set<std::string> lines;
  for (const LessonGrade& grade : grades) {
    for (const StepGrade& step : grade.steps) {
      for (const Skipped& skipped : step.trial.skipped) lines.insert(skipped_text(skipped));
      if (step.trial.verdict == Verdict::passed && step.step.speed_points > 0) {
        lines.insert("Speed points were not measured, and do not count: they need a GPU\n");
      }
    }
  }
  return join({lines.begin(), lines.end()}, "");
}

std::string gpu_coverage_text(const std::vector<LessonGrade>& grades, const Machine& machine) {
  std::string text = sanitizer_text(grades, machine.equipment);
  if (machine.has_cpu_device()) return text;
  return text + fmt::format("Skipped the CPU device's checks and technique points: {}\n",
                            machine.equipment.why_no_cpu_device);
}

std::string optional_steps_text(const std::vector<LessonGrade>& grades) {
  const int steps = count_steps(grades, [](const StepGrade& grade) { return grade.step.optional; });
  if (steps == 0) return "";
  const int passed =
      count_steps(grades, Verdict::passed) - count_required_steps(grades, Verdict::passed);
  return fmt::format(" {} of {} passed.", passed, count_of(steps, "optional step"));
}

}  // namespace

std::string device_line(const Machine& machine) {
  const std::string remark = machine.remark.empty() ? "" : " (" + machine.remark + ")";
  return printable("Device: " + machine.name + remark) + '\n';
}

TimedOn timed_on(const Machine& machine) {
  return machine.on_gpu() ? TimedOn::gpu : TimedOn::cpu_device;
}

std::string status_text(const std::string& status) {
  if (status == "passed") return paint(Color::green, status);
  if (status == "failed") return paint(Color::red, status);
  std::string words = printable(status);
  std::replace(words.begin(), words.end(), '-', ' ');
  return paint(status == "not-started" ? Color::dim : Color::yellow, words);
}

std::string lesson_text(const LessonGrade& grade, const Machine& machine) {
  std::string text = fmt::format("\n{}  {}\n", paint(Color::bold, grade.lesson.heading()),
                                 paint(Color::dim, short_path(grade.source)));
  text += findings_text(grade.file_findings);
  std::vector<Measurement> studied;
  for (const StepGrade& step : grade.steps) {
    text += step_text(step, grade.lesson, machine);
    const std::vector<Measurement>& measurements = step.trial.measurements;
    if (is_study(measurements))
      studied.insert(studied.end(), measurements.begin(), measurements.end());
  }
  return studied.empty() ? text : text + '\n' + measurement_table(studied, timed_on(machine));
}

std::string step_text_without_points(StepGrade grade, const Lesson& lesson,
                                     const Machine& machine) {
  grade.correctness = grade.technique = grade.speed = {};
  return step_text(grade, lesson, machine);
}

std::string summary_table(const std::vector<LessonGrade>& grades, const Machine& machine) {
  const bool is_estimated = !machine.on_gpu() && machine.gives_estimates;
  MeasurementTable table{is_estimated ? TimedOn::estimate : timed_on(machine),
                         SpeedupColumns::by_kind,
                         {{"lesson"}, {"step"}, {"verdict"}}};
  for (const LessonGrade& grade : grades) {
    for (const StepGrade& step : grade.steps) add_summary_rows(table, grade.lesson, step);
  }
  return '\n' + (is_estimated ? "Estimates for " + with_article(machine.stands_for) + ":\n" : "") +
         table.text();
}

std::string closing_text(const std::vector<LessonGrade>& grades, const Machine& machine) {
  Points total;
  for (const LessonGrade& grade : grades) total = total + grade.points();
  const int steps =
      count_steps(grades, [](const StepGrade& grade) { return !grade.step.optional; });
  const int passed = count_required_steps(grades, Verdict::passed);
  const bool only_file_is_wrong = passed == steps && !all_passed(grades);
  const std::string score =
      fmt::format("{} of {} passed, {}.", passed, count_of(steps, "step"), points_text(total));
  return fmt::format(
      "\n{}{}{}{}\n",
      machine.on_gpu() ? gpu_coverage_text(grades, machine) : cpu_coverage_text(grades),
      paint(all_passed(grades) ? Color::green : Color::bold, score), optional_steps_text(grades),
      only_file_is_wrong ? " Mend the errors above to finish." : "");
}

}  // namespace ladder
