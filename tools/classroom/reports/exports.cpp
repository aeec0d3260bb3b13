#include "tools/classroom/reports/exports.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "tools/classroom/reports/csv.hpp"
#include "tools/ladder/views/junit.hpp"
#include "tools/ladder/views/report_view.hpp"

namespace ladder::classroom {
namespace {

double as_shown(double points) { return std::stod(format_score(points)); }

Json gradescope_test(const Json& step, const std::string& prefix) {
  const std::string status = step["status"].text();
  return Json::object({{"name", step_title(step)},
                       {"number", prefix + std::to_string(step["step"].integer())},
                       {"score", as_shown(step["score"].number())},
                       {"max_score", as_shown(step["max_score"].number())},
                       {"status", status == "passed" ? "passed" : "failed"},
                       {"output", truncate(status + '\n' + explanation_of(step), 8000)},
                       {"output_format", "text"},
                       {"visibility", "visible"}});
}

std::string points_cell(std::optional<double> points) {
  return points ? format_score(*points) : "";
}

/// It makes a student's rows add up to their total.
std::string instructors_line(const Standing& standing) {
  const Mark mark = standing.mark();
  if (!mark.points && !mark.score && standing.written_points == 0) return "";
  const std::optional<double> total = standing.total();
  const char* if_unmarked = standing.awaits_marks() ? needs_review : missing;
  const char* status = mark.points || mark.score ? "marked" : if_unmarked;
  return csv_line({standing.student.name, standing.student.id, "instructor", status,
                   points_cell(total ? *total - standing.code_points() : mark.points),
                   format_score(standing.written_points), one_line(mark.comment), "", "", "", "",
                   ""});
}

}  // namespace

std::string grades_csv(const std::vector<Standing>& standings) {
  std::string text = csv_line({"student", "id", "lesson", "status", "score", "max_score", "reason",
                               "seed", "device", "course_version", "sha256", "file"});
  for (const Standing& standing : standings) {
    for (const auto& [lesson, answer, run, score, download, seen] : standing.results) {
      text += csv_line({standing.student.name, standing.student.id, lesson, score.status,
                        points_cell(score.points), format_score(score.max_points),
                        join(score.reasons, " "), run.seed, run.device, run.course_version,
                        answer.sha256, answer.file});
    }
    text += instructors_line(standing);
  }
  return text;
}

std::string totals_csv(const std::vector<Standing>& standings) {
  std::string text = csv_line({"student", "id", "status", "score", "max_score"});
  for (const Standing& standing : standings) {
    text += csv_line({standing.student.name, standing.student.id, standing.status(),
                      points_cell(standing.total()), format_score(standing.max_total())});
  }
  return text;
}

std::string likeness_csv(const std::vector<Likeness>& likenesses) {
  std::string text =
      csv_line({"lesson", "student", "id", "like", "like_id", "percent", "tokens", "lines"});
  for (const Likeness& each : likenesses) {
    const Student other = each.other.value_or(Student{.name = "the solution"});
    text += csv_line({each.lesson, each.student.name, each.student.id, other.name, other.id,
                      fmt::format("{:.0f}", 100 * each.share), std::to_string(each.tokens),
                      "lines " + each.lines});  // Without the word, a spreadsheet sees a date.
  }
  return text;
}

std::string junit_of_class(const std::vector<Standing>& standings) {
  std::vector<JunitSuite> suites;
  for (const Standing& standing : standings) {
    for (const Result& result : standing.results) {
      const Score& score = result.score;
      const std::string suffix = standing.results.size() > 1 ? ": " + result.lesson : "";
      JunitSuite& suite = suites.emplace_back(standing.student.name + suffix);
      if (score.report.is_null() || score.status == needs_review) {
        suite.add("submission", score.points ? score.status : not_graded,
                  join(score.reasons, "\n"));
      } else {
        suite.add_lesson(score.report);
      }
    }
  }
  return junit_document(suites);
}

Json gradescope_results(const std::vector<Result>& results) {
  std::vector<std::string> lines;
  std::vector<Json> tests;
  for (const auto& [lesson, answer, run, score, download, seen] : results) {
    if (results.size() > 1) lines.push_back(lesson + ':');
    lines.insert(lines.end(), score.reasons.begin(), score.reasons.end());
    if (!run.seed.empty()) {
      lines.push_back(fmt::format("Seed {}, {}, course version {}, SHA-256 {}", run.seed,
                                  run.device, run.course_version, answer.sha256));
    }
    const std::string prefix =
        results.size() > 1 ? fmt::format("{}.", Lesson{.name = lesson}.number()) : "";
    for (const Json& step : score.steps()) tests.push_back(gradescope_test(step, prefix));
  }
  const std::optional<double> total = Standing{.results = results}.total();
  if (!total) {
    lines.emplace_back("This is not a zero. Submit again, or tell your instructor.");
    tests.clear();  // Gradescope would add them up, and take that for the score.
  }
  const Json report = Json::object({{"output", join(lines, "\n")},
                                    {"output_format", "text"},
                                    {"visibility", "visible"},
                                    {"tests", Json::array(tests)}});
  return total ? report.with("score", as_shown(*total)) : report;
}

}  // namespace ladder::classroom
