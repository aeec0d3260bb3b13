#include "tools/classroom/store/upgrade.hpp"

#include "tools/classroom/store/record_json.hpp"

namespace ladder::classroom {
namespace {

/// No step was optional then.
Json upgraded_report(const Json& report) {
  if (report.is_null()) return report;
  const auto as_required = [](const Json& step) { return step.with("optional", false); };
  return report.with("steps", Json::array(report["steps"].items(), as_required));
}

}  // namespace

Assignment upgraded_assignment(const Json& terms) {
  return {.lessons = {{.lesson = terms["lesson"].text(),
                       .heading = terms["heading"].text(),
                       .course_version = terms["course_version"].text(),
                       .policy_digest = terms["policy_digest"].text(),
                       .max_score = terms["max_score"].number()}},
          .device_kind = terms["device_kind"].text()};
}

StudentRecord upgraded_record(const Json& json, const Terms& terms) {
  const Json report = upgraded_report(json["report"]);
  Result result{
      .lesson = terms.lesson,
      .answer = {.file = json["file"].text(), .sha256 = json["sha256"].text()},
      .run = {.seed = json["seed"].text(),
              .device = json["device"].text(),
              .course_version = json["course_version"].text(),
              .report = report,
              .file_text = json["feedback"].text()},
      .score = {json["status"].text(), points_from(json["score"]), json["max_score"].number(),
                json["reasons"].texts(), report, terms.basis()}};
  if (result.answer.sha256.empty()) {
    result.answer.status = result.score.status;
  } else {
    result.answer.code = Code{json["source"].text()};
  }
  // The notes on the submission were stored in one list with the reasons that the run gave.
  for (const std::string& reason : result.score.reasons) {
    if (!reason.starts_with("Step ") && !reason.starts_with("The file: ") &&
        !reason.starts_with("Not graded: "))
      result.answer.notes.push_back(reason);
  }
  return {.student = student_from(json["student"]), .results = {{terms.lesson, result}}};
}

}  // namespace ladder::classroom
