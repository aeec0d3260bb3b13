#include "tools/classroom/store/record_json.hpp"

namespace ladder::classroom {
namespace {

Json texts_json(const std::vector<std::string>& texts) {
  return Json::array({texts.begin(), texts.end()});
}

Json code_json(const std::optional<Code>& code) {
  if (!code) return {};
  return Json::object({{"source", code->source},
                       {"headers", Json::object({code->headers.begin(), code->headers.end()})}});
}

std::optional<Code> code_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  Code code{json["source"].text()};
  for (const auto& [path, text] : json["headers"].members()) code.headers[path] = text.text();
  return code;
}

Json answer_json(const Answer& answer) {
  return Json::object({{"code", code_json(answer.code)},
                       {"status", answer.status},
                       {"file", answer.file},
                       {"sha256", answer.sha256},
                       {"notes", texts_json(answer.notes)},
                       {"revision", answer.revision}});
}

Answer answer_from(const Json& json) {
  return {code_from(json["code"]), json["status"].text(), json["file"].text(),
          json["sha256"].text(),   json["notes"].texts(), json["revision"].integer()};
}

Json run_json(const Run& run) {
  return Json::object({{"seed", run.seed},
                       {"device", run.device},
                       {"course_version", run.course_version},
                       {"conditions", run.conditions},
                       {"fault", run.fault},
                       {"report", run.report},
                       {"file_text", run.file_text},
                       {"step_texts", texts_json(run.step_texts)}});
}

Run run_from(const Json& json) {
  return {json["seed"].text(),       json["device"].text(),     json["course_version"].text(),
          json["conditions"].text(), json["fault"].text(),      json["report"],
          json["file_text"].text(),  json["step_texts"].texts()};
}

Json score_json(const Score& score) {
  return Json::object({{"status", score.status},
                       {"score", score.points ? Json(*score.points) : Json()},
                       {"max_score", score.max_points},
                       {"reasons", texts_json(score.reasons)},
                       {"report", score.report},
                       {"basis", score.basis}});
}

Score score_from(const Json& json) {
  return {json["status"].text(),
          points_from(json["score"]),
          json["max_score"].number(),
          json["reasons"].texts(),
          json["report"],
          json["basis"].text()};
}

Json result_json(const Result& result) {
  return Json::object({{"lesson", result.lesson},
                       {"answer", answer_json(result.answer)},
                       {"run", run_json(result.run)},
                       {"score", score_json(result.score)},
                       {"download", result.download},
                       {"seen", texts_json(result.seen)}});
}

Result result_from(const Json& json) {
  return {json["lesson"].text(),     answer_from(json["answer"]), run_from(json["run"]),
          score_from(json["score"]), json["download"].text(),     json["seen"].texts()};
}

Json writing_json(const Writing& writing) {
  return Json::object({{"name", writing.name},
                       {"kept_as", writing.kept_as},
                       {"text", writing.text},
                       {"note", writing.note}});
}

}  // namespace

Json record_json(const StudentRecord& record) {
  const auto entry_json = [](const auto& entry) { return result_json(entry.second); };
  return Json::object({{"student", student_json(record.student)},
                       {"results", Json::array(record.results, entry_json)},
                       {"writings", Json::array(record.writings, writing_json)},
                       {"seen_writings", texts_json(record.seen_writings)}});
}

StudentRecord record_from(const Json& json) {
  StudentRecord record{.student = student_from(json["student"]),
                       .seen_writings = json["seen_writings"].texts()};
  for (const Json& result : json["results"].items())
    record.results[result["lesson"].text()] = result_from(result);
  for (const Json& writing : json["writings"].items()) {
    record.writings.push_back({writing["name"].text(), writing["kept_as"].text(),
                               writing["text"].text(), writing["note"].text()});
  }
  return record;
}

std::optional<double> points_from(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.number());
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

}  // namespace ladder::classroom
