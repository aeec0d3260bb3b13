#include "tools/classroom/rubric.hpp"

#include <doctest/doctest.h>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"

namespace ladder::classroom {
namespace {

Lesson three_steps() {
  return {.name = "20_scan",
          .steps = {{.number = 1, .points = 2},
                    {.number = 2, .points = 4, .technique_points = 2},
                    {.number = 3, .points = 2, .speed_points = 5}}};
}

/// Step 2 has earned a quarter of its correctness and half of its technique.
constexpr const char* partial_report = R"({"findings": [], "steps": [
  {"step": 1, "title": "scan", "optional": false, "findings": [], "reason": "",
   "status": "passed", "correctness": {"score": 2, "max_score": 2}, "technique": null, "speed": null},
  {"step": 2, "title": "scan", "optional": false, "findings": [], "reason": "",
   "status": "failed", "correctness": {"score": 1, "max_score": 4},
   "technique": {"score": 1, "max_score": 2}, "speed": null},
  {"step": 3, "title": "scan", "optional": false, "findings": [], "reason": "",
   "status": "not-graded", "correctness": {"score": 0, "max_score": 2}, "technique": null, "speed": null}]})";

Score score_of(const Steps& steps, const Policy& policy,
               const Json& report = *Json::parse(partial_report)) {
  return Rubric({three_steps(), steps}, policy, {}).score({.code = Code{}}, {.report = report});
}

TEST_CASE("Stored shares are weighed anew, and steps outside the assignment have no say") {
  CHECK(score_of({1, 2}, {}).points == 4);
  CHECK(score_of({1, 2}, {.weights = {.correctness = 2, .technique = 0}}).points == 6);
  CHECK(score_of({1, 2}, {.weights = {.technique = 3}}).max_points == 12);
  CHECK(score_of({1}, {}).status == "passed");
  CHECK(score_of({1}, {}).reasons.empty());
  CHECK_FALSE(score_of({}, {}).points);
}

TEST_CASE("The parts of a lesson share what it is worth") {
  const Policy policy{.lessons = {{"20_scan", 50}}};
  CHECK(score_of({1, 2}, policy).max_points == 40);
  CHECK(score_of({1, 2}, policy).points == 20);
  CHECK(score_of({3}, policy).max_points == 10);
}

TEST_CASE("An optional step, or an error that no step needs, costs no points") {
  std::vector<Json> steps = (*Json::parse(partial_report))["steps"].items();
  steps[2] = steps[2]
                 .with("optional", true)
                 .with("correctness", Json())
                 .with("score", 0)
                 .with("max_score", 0);
  const Json error =
      Json::object({{"kind", "compile"}, {"severity", "error"}, {"message", "oops"}});
  const Score score =
      score_of({1, 3}, {},
               Json::object({{"steps", Json::array(steps)}, {"findings", Json::array({error})}}));
  CHECK(score.status == "failed");
  CHECK(score.points == score.max_points);
  CHECK(join(score.reasons, " ") == "In code that no step uses, and at no cost: compile: oops.");
  CHECK(score.steps().at(1)["title"].text() == "scan (optional)");

  const Json without_error =
      Json::object({{"steps", Json::array(steps)}, {"findings", Json::array({})}});
  CHECK(score_of({1, 3}, {}, without_error).status == "passed");

  steps[2] = steps[2].with("status", "not-started");
  const Json without_it =
      Json::object({{"steps", Json::array(steps)}, {"findings", Json::array({})}});
  CHECK(score_of({1, 3}, {}, without_it).status == "passed");
  CHECK(score_of({1, 3}, {}, without_it).steps().size() == 1);
}

TEST_CASE("--lesson takes lessons and steps in any order") {
  const auto words_for = [](const std::vector<std::string>& words) {
    std::vector<std::string> spelt;
    for (const Task& task : tasks_named(words, the_course())) spelt.push_back(task.word());
    return join(spelt, " ");
  };
  CHECK(words_for({"4:1-2", "3"}) == "03_naive_gemm 04_tiled_gemm:1,2");
  CHECK(words_for({"tiled_gemm:3", "04:1"}) == "04_tiled_gemm:1,3");
  CHECK(words_for({"4:1", "4"}) == "04_tiled_gemm");
  for (const char* word : {"4:", "4:0", "4:2-1", "4:1-99", "4:1-2-3", "4:one"})
    CHECK_REFUSED(words_for({word}), "lesson 4 has no steps");
}

}  // namespace
}  // namespace ladder::classroom
