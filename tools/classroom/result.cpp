#include "tools/classroom/result.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/report/text.hpp"

namespace ladder::classroom {

std::vector<Json> steps_of(const Result& result) {
  return result.report.is_null() ? std::vector<Json>() : result.report["steps"].items();
}

Json result_json(const Result& result) {
  return Json::object({{"student", student_json(result.student)},
                       {"status", result.status},
                       {"score", result.score ? Json(*result.score) : Json()},
                       {"max_score", result.max_score},
                       {"reasons", Json::array({result.reasons.begin(), result.reasons.end()})},
                       {"file", result.file},
                       {"sha256", result.sha256},
                       {"seed", result.seed},
                       {"device", result.device},
                       {"course_version", result.course_version},
                       {"source", result.source},
                       {"feedback", result.feedback},
                       {"report", result.report}});
}

Result result_from(const Json& json) {
  Result result{.student = student_from(json["student"]),
                .status = json["status"].text(),
                .max_score = json["max_score"].number(),
                .file = json["file"].text(),
                .sha256 = json["sha256"].text(),
                .seed = json["seed"].text(),
                .device = json["device"].text(),
                .course_version = json["course_version"].text(),
                .source = json["source"].text(),
                .feedback = json["feedback"].text(),
                .report = json["report"]};
  if (!json["score"].is_null()) result.score = json["score"].number();
  for (const Json& reason : json["reasons"].items()) result.reasons.push_back(reason.text());
  return result;
}

Json student_json(const Student& student) {
  return Json::object({{"name", student.name},
                       {"id", student.id},
                       {"system", student.system},
                       {"key", student.key}});
}

Student student_from(const Json& json) {
  return make_student(json["name"].text(), json["id"].text(), json["system"].text(),
                      json["key"].text());
}

Json terms_json(const Terms& terms) {
  return Json::object({{"lesson", terms.lesson},
                       {"heading", terms.heading},
                       {"course_version", terms.course_version},
                       {"device_kind", terms.device_kind},
                       {"policy_digest", terms.policy_digest},
                       {"max_score", terms.max_score}});
}

Terms terms_from(const Json& json) {
  return {json["lesson"].text(),      json["heading"].text(),       json["course_version"].text(),
          json["device_kind"].text(), json["policy_digest"].text(), json["max_score"].number()};
}

std::string gist_of(const std::string& message) {
  const std::string first_line = one_line(message.substr(0, message.find('\n')));
  return truncate(first_line.substr(0, first_line.find(". ")), 160);
}

std::string format_score(double score) { return fmt::format("{}", std::round(score * 100) / 100); }

std::string score_text(const Result& result) {
  return result.score
             ? fmt::format("{} of {}", format_score(*result.score), format_score(result.max_score))
             : "";
}

}  // namespace ladder::classroom
