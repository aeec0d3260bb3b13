#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tools/classroom/reports/class_page.hpp"
#include "tools/classroom/reports/csv.hpp"
#include "tools/classroom/reports/exports.hpp"
#include "tools/classroom/reports/feedback_page.hpp"
#include "tools/classroom/reports/moodle_feedback.hpp"

namespace ladder::classroom {
namespace {

Standing raced(const std::string& name, double speed_ratio, const std::string& message) {
  const Json finding = Json::object(
      {{"kind", "race"}, {"severity", "error"}, {"file", ""}, {"line", 0}, {"message", message}});
  const Json step = Json::object({{"step", 1},
                                  {"title", "tiles"},
                                  {"status", "failed"},
                                  {"score", 4},
                                  {"max_score", 8},
                                  {"correctness", Json()},
                                  {"technique", Json()},
                                  {"speed", Json()},
                                  {"speed_ratio", speed_ratio},
                                  {"findings", Json::array({finding})}});
  Standing standing = scored(make_student(name, name, "folder"), 4);
  Result& result = standing.results.front();
  result.answer = {.code = Code{message, {{message, message}}}, .file = message};
  result.run = {.seed = "1", .file_text = message};
  result.score.reasons = {message};
  result.score.report = Json::object({{"status", "failed"}, {"steps", Json::array({step})}});
  standing.writings = {{message, "written/" + message, message, message}};
  standing.own_mark.comment = message;
  return standing;
}

Assignment on_gpu() {
  Assignment assignment = small_assignment();
  assignment.device_kind = "gpu";
  return assignment;
}

TEST_CASE("A student's text stays text in every page") {
  const std::string hostile = "<script>\"&\x1b[2J";
  const Standing standing = raced(hostile, 1, hostile);
  const Likeness likeness{.student = standing.student, .other = standing.student};
  for (const std::string& page :
       {feedback_page(standing, on_gpu()), team_page(standing, on_gpu()),
        class_page({standing}, on_gpu(), {likeness}, {hostile}), junit_of_class({standing})}) {
    CHECK_SAYS(page, "&#60;script&#62;&#34;&#38;\\x1b[2J");
    CHECK_OMITS(page, "<script");
    CHECK_OMITS(page, "\x1b[2J");
  }
}

TEST_CASE("A student's text is never a formula") {
  CHECK(csv_line({"=1+1", " @x", "-2+3", "-2", "a;=b", "Díaz, \"Ana\"", "3-4"}) ==
        "'=1+1, '@x,'-2+3,-2,\"a;'=b\",\"Díaz, \"\"Ana\"\"\",3-4\n");
}

TEST_CASE("The class page ranks the fastest first, and counts each student's mistake once") {
  const std::string page =
      class_page({raced("Al", 0.5, "x"), raced("Bea", 1.25, "y")}, on_gpu(), {}, {});
  CHECK_SAYS(page, "<td>1</td><td><a href=\"feedback/Bea.html\">Bea</a></td><td>125%</td>");
  CHECK_SAYS(page, "<td>2</td><td>step 1: tiles</td><td>race</td>");
  CHECK_SAYS(page, "<td>50 to 59%</td><td>2</td>");
}

TEST_CASE("A fault of the machine is no score in any format") {
  Standing standing = scored(make_student("Al", "1", "folder"), std::nullopt);
  standing.results.front().score.reasons = {"The disk is full."};
  CHECK_SAYS(grades_csv({standing}), "not-graded,,8,The disk is full.");
  CHECK_SAYS(totals_csv({standing}), "Al,1,not-graded,,8");
  CHECK_SAYS(junit_of_class({standing}), "failures=\"0\" errors=\"1\"");
  CHECK_FALSE(gradescope_results(standing.results).has("score"));
}

TEST_CASE("Gradescope gets no zero for a submission that needs review, but always its tests") {
  const Result graded = raced("Al", 1, "x").results.front();
  const Json unscored = gradescope_results({graded, {.score = {.status = needs_review}}});
  CHECK_FALSE(unscored.has("score"));
  CHECK(unscored["tests"].line() == "[]");
  const Json scored = gradescope_results({graded, {.score = {.status = missing, .points = 0}}});
  CHECK(scored["score"].number() == 4);
  CHECK(scored["tests"].items().at(0)["number"].text() == "1.1");
  CHECK_SAYS(read_file(LADDER_SOURCE_DIR "/tools/classroom/handout/gradescope/run_autograder"),
             "\"tests\": []");
}

TEST_CASE("Moodle's feedback is named like its download, and a team sees no member's own marks") {
  Standing alone = scored(make_student("Ana_Maria Díaz", "7", "moodle"), 4);
  alone.own_mark.comment = "For Ana";
  Standing member = scored(make_student("Bo", "8", "moodle"), 4);
  member.submitter = make_student("Team A", "3", "moodle");
  member.is_in_team = true;
  member.team_mark.comment = "For all";
  member.own_mark.comment = "For Bo";
  const Files files = moodle_feedback({alone, member}, small_assignment());
  REQUIRE(files.size() == 2);
  CHECK_SAYS(files.at("Ana Maria Díaz_7_assignsubmission_file_/feedback.html"), "For Ana");
  CHECK_SAYS(files.at("Team A_3_assignsubmission_file_/feedback.html"), "For all");
  CHECK_OMITS(files.at("Team A_3_assignsubmission_file_/feedback.html"), "For Bo");
}

}  // namespace
}  // namespace ladder::classroom
