#include <doctest/doctest.h>

#include "tests/ladder/text_checks.hpp"
#include "tools/classroom/reports/csv.hpp"
#include "tools/classroom/reports/exports.hpp"
#include "tools/classroom/reports/pages.hpp"

namespace ladder::classroom {
namespace {

Result raced(const std::string& name, double speed_ratio, const std::string& message) {
  const Json finding = Json::object(
      {{"kind", "race"}, {"severity", "error"}, {"file", ""}, {"line", 0}, {"message", message}});
  const Json step = Json::object({{"step", 1},
                                  {"title", "tiles"},
                                  {"status", "failed"},
                                  {"correctness", Json()},
                                  {"technique", Json()},
                                  {"speed", Json()},
                                  {"speed_ratio", speed_ratio},
                                  {"findings", Json::array({finding})}});
  return {.student = make_student(name, name, "folder"),
          .status = "failed",
          .score = 1,
          .max_score = 2,
          .reasons = {message},
          .file = message,
          .seed = "1",
          .source = message,
          .feedback = message,
          .report = Json::object({{"status", "failed"}, {"steps", Json::array({step})}})};
}

TEST_CASE("A student's text stays text in every page") {
  const std::string hostile = "<script>\"&\x1b[2J";
  const Result result = raced(hostile, 1, hostile);
  for (const std::string& page :
       {feedback_page(result, {}), class_page({result}, {.device_kind = "gpu"}),
        junit_of_class({result})}) {
    CHECK_SAYS(page, "&#60;script&#62;&#34;&#38;\\x1b[2J");
    CHECK_OMITS(page, "<script");
    CHECK_OMITS(page, "\x1b[2J");
  }
}

TEST_CASE("A student's text is never a formula") {
  CHECK(csv_line({"=1+1", " @x", "-2", "a;=b", "Díaz, \"Ana\"", "3-4"}) ==
        "'=1+1, '@x,'-2,\"a;'=b\",\"Díaz, \"\"Ana\"\"\",3-4\n");
}

TEST_CASE("The class page ranks the fastest first, and counts each student's mistake once") {
  const std::string page =
      class_page({raced("Al", 0.5, "x"), raced("Bea", 1.25, "y")}, {.device_kind = "gpu"});
  CHECK_SAYS(page, "<td>1</td><td><a href=\"feedback/Bea.html\">Bea</a></td><td>125%</td>");
  CHECK_SAYS(page, "<td>2</td><td>step 1: tiles</td><td>race</td>");
  CHECK_SAYS(page, "<td>50 to 59%</td><td>2</td>");
}

TEST_CASE("A fault of the machine is no score in any format") {
  const Result result{.student = make_student("Al", "1", "folder"),
                      .max_score = 2,
                      .reasons = {"The disk is full."}};
  CHECK_SAYS(grades_csv({result}, {}), "not-graded,,2,The disk is full.");
  CHECK_SAYS(junit_of_class({result}), "failures=\"0\" errors=\"1\"");
  CHECK_FALSE(gradescope_results(result).has("score"));
}

TEST_CASE("Gradescope gets no zero for a submission that needs review") {
  CHECK_FALSE(gradescope_results({.status = needs_review}).has("score"));
  CHECK(gradescope_results({.status = missing, .score = 0})["score"].number() == 0);
}

}  // namespace
}  // namespace ladder::classroom
