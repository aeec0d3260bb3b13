#include "tools/classroom/reports/exports.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "tools/classroom/reports/csv.hpp"
#include "tools/ladder/views/junit.hpp"
#include "tools/ladder/views/report_view.hpp"

namespace ladder::classroom {
namespace {

Json gradescope_test(const Json& step, double scale) {
  const std::string status = step["status"].text();
  return Json::object({{"name", step_title(step)},
                       {"number", std::to_string(step["step"].integer())},
                       {"score", step["score"].number() * scale},
                       {"max_score", step["max_score"].number() * scale},
                       {"status", status == "passed" ? "passed" : "failed"},
                       {"output", truncate(status + '\n' + explanation_of(step), 8000)},
                       {"output_format", "text"},
                       {"visibility", "visible"}});
}

}  // namespace

std::string grades_csv(const std::vector<Result>& results, const Terms& terms) {
  std::string text = csv_line({"student", "id", "lesson", "status", "score", "max_score", "reason",
                               "seed", "device", "course_version", "sha256", "file"});
  for (const Result& result : results) {
    text += csv_line({result.student.name, result.student.id, terms.lesson, result.status,
                      result.score ? format_score(*result.score) : "",
                      format_score(result.max_score), join(result.reasons, " "), result.seed,
                      result.device, result.course_version, result.sha256, result.file});
  }
  return text;
}

std::string junit_of_class(const std::vector<Result>& results) {
  std::vector<JunitSuite> suites;
  for (const Result& result : results) {
    JunitSuite& suite = suites.emplace_back(result.student.name);
    if (result.report.is_null()) {
      suite.add("submission", result.score ? result.status : not_graded,
                join(result.reasons, "\n"));
    } else {
      suite.add_lesson(result.report);
    }
  }
  return junit_document(suites);
}

Json gradescope_results(const Result& result) {
  std::vector<std::string> lines = result.reasons;
  if (!result.seed.empty()) {
    lines.push_back(fmt::format("Seed {}, {}, course version {}, SHA-256 {}", result.seed,
                                result.device, result.course_version, result.sha256));
  }
  if (!result.score) {
    lines.emplace_back("This is not a zero. Submit again, or tell your instructor.");
    return Json::object({{"output", join(lines, "\n")}, {"output_format", "text"}});
  }
  const auto test = [&](const Json& step) {
    const double points = result.report["max_score"].number();
    return gradescope_test(step, points > 0 ? result.max_score / points : 1);
  };
  return Json::object({{"score", std::stod(format_score(*result.score))},
                       {"output", join(lines, "\n")},
                       {"output_format", "text"},
                       {"visibility", "visible"},
                       {"tests", Json::array(steps_of(result), test)}});
}

}  // namespace ladder::classroom
