#include "tools/classroom/rubric.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "tools/ladder/grading/grade.hpp"

namespace ladder::classroom {
namespace {

double full_marks(const Lesson& lesson, const Steps& steps, Measurable measurable) {
  double points = 0;
  for (const Step& step : lesson.steps) {
    if (!includes(steps, step.number)) continue;
    points += step.points + (measurable.technique ? step.technique_points : 0) +
              (measurable.speed ? step.speed_points : 0);
  }
  return points;
}

bool is_optional(const Json& step) { return step["optional"].flag(); }

double sum_at(const std::vector<Json>& steps, const char* key) {
  double sum = 0;
  for (const Json& step : steps) sum += step[key].number();
  return sum;
}

std::string first_error_in(const std::vector<Json>& findings) {
  for (const Json& finding : findings) {
    if (finding["severity"].text() == "error")
      return fmt::format("{}: {}", finding["kind"].text(), gist_of(finding["message"].text()));
  }
  return "";
}

/// Those of a lesson's report that no step has.
std::vector<Json> findings_outside_steps(const Json& report) {
  std::set<std::string> owned;
  for (const Json& step : report["steps"].items()) {
    for (const Json& finding : step["findings"].items()) owned.insert(finding.line());
  }
  std::vector<Json> findings = report["findings"].items();
  std::erase_if(findings, [&](const Json& finding) { return owned.contains(finding.line()); });
  return findings;
}

/// As in `ladder check`, an error in code that no step uses costs no points, but is no pass.
std::string status_of(const std::vector<Json>& steps, const Json& report) {
  std::set<std::string> statuses;
  for (const Json& step : steps) {
    if (!is_optional(step)) statuses.insert(step["status"].text());
  }
  if (statuses.contains(not_graded)) return not_graded;
  return statuses.size() == 1 && error_outside_steps(report).empty() ? *statuses.begin() : "failed";
}

/// What the code reaches for that no answer needs, or nothing.
std::string overreach_in(const Json& report) {
  for (const Json& finding : report["findings"].items()) {
    if (finding["kind"].text() != name_of(Kind::overreach)) continue;
    const std::string message = finding["message"].text();
    return one_line(message.substr(0, message.find('\n')));
  }
  return "";
}

std::string as_sentence(const std::string& text) {
  return text.ends_with('.') || text.ends_with('?') ? text : text + '.';
}

}  // namespace

Rubric::Rubric(const Task& task, const Policy& policy, Measurable measurable)
    : lesson_(policy.apply_to(task.lesson)),
      steps_(task.steps),
      has_worth_(policy.worth_of(task.lesson).has_value()),
      max_points_(full_marks(lesson_, steps_, measurable)) {
  if (max_points_ == 0)
    throw toolchain::SetupError(
        fmt::format("{} is worth no points; name other steps", task.word()));
  // The parts of a lesson add up to what the whole is worth.
  if (has_worth_)
    max_points_ = *policy.worth_of(lesson_) * (max_points_ / full_marks(lesson_, {}, measurable));
}

Score Rubric::score(const Answer& answer, const Run& run) const {
  Score score{.max_points = max_points_, .reasons = answer.notes};
  if (!answer.code) {
    score.status = answer.status;
    if (answer.status == missing) score.points = 0;
    return score;
  }
  if (!run.fault.empty()) score.reasons.push_back(as_sentence("Not graded: " + run.fault));
  if (run.report.is_null()) return score;

  // Points that this machine could not measure, whatever the answer, are left out of the maximum.
  const double possible = sum_at(steps_in(run.report, 1), "max_score");
  if (!has_worth_ && possible > 0) score.max_points = possible;
  const std::vector<Json> steps =
      steps_in(run.report, possible > 0 ? score.max_points / possible : 1);

  const double earned = sum_at(steps, "score");
  const std::string overreach = overreach_in(run.report);
  if (earned > 0 && !overreach.empty()) {
    score.status = needs_review;
    score.reasons.push_back(fmt::format("Set aside, with {} points: {}",
                                        score_text(earned, score.max_points), overreach));
  } else {
    score.status = status_of(steps, run.report);
    if (score.status != not_graded) score.points = earned;
  }
  score.report = Json::object({{"status", score.status},
                               {"steps", Json::array(steps)},
                               {"findings", Json::array(findings_outside_steps(run.report))}});
  for (const std::string& reason : reasons_in(score.report)) score.reasons.push_back(reason);
  return score;
}

/// The assignment's steps, weighed. An optional one is among them only if it was attempted.
std::vector<Json> Rubric::steps_in(const Json& report, double scale) const {
  std::vector<Json> steps;
  for (const Json& step : report["steps"].items()) {
    if (!includes(steps_, step["step"].small_integer())) continue;
    if (!is_optional(step)) {
      steps.push_back(weighed(step, scale));
    } else if (step["status"].text() != "not-started") {
      steps.push_back(step.with("title", step["title"].text() + " (optional)"));
    }
  }
  return steps;
}

/// `step` of a report, with the share that it earned of each kind of points, at today's weights.
Json Rubric::weighed(const Json& step, double scale) const {
  const auto is_it = [&](const Step& each) { return each.number == step["step"].integer(); };
  const auto found = std::find_if(lesson_.steps.begin(), lesson_.steps.end(), is_it);
  const Step worth = found == lesson_.steps.end() ? Step{} : *found;

  Json result = step;
  Points total;
  for (const auto& [kind, points] :
       {std::pair("correctness", worth.points), std::pair("technique", worth.technique_points),
        std::pair("speed", worth.speed_points)}) {
    const Json measured = step[kind];
    if (measured.is_null()) continue;
    const double measured_max = measured["max_score"].number();
    const double share = measured_max > 0 ? measured["score"].number() / measured_max : 0;
    const Points part{share * points * scale, points * scale};
    total = total + part;
    result =
        result.with(kind, Json::object({{"score", part.earned}, {"max_score", part.possible}}));
  }
  return result.with("score", total.earned).with("max_score", total.possible);
}

std::string error_outside_steps(const Json& report) {
  return report.is_null() ? "" : first_error_in(findings_outside_steps(report));
}

std::vector<std::string> reasons_in(const Json& report) {
  std::vector<std::string> reasons;
  if (const std::string error = error_outside_steps(report); !error.empty())
    reasons.push_back(as_sentence("In code that no step uses, and at no cost: " + error));
  std::string last_cause;
  for (const Json& step : report["steps"].items()) {
    const std::string status = step["status"].text();
    if (status == "passed" || is_optional(step)) continue;
    std::string cause = status == not_graded
                            ? "not graded: " + truncate(one_line(step["reason"].text()), 300)
                            : first_error_in(step["findings"].items());
    if (status == "not-started") cause = "not started";
    reasons.push_back(as_sentence(fmt::format("Step {}: {}", step["step"].integer(),
                                              cause == last_cause ? "the same" : cause)));
    last_cause = cause;
  }
  return reasons;
}

}  // namespace ladder::classroom
