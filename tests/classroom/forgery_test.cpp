/// @file
/// A class whose answers try to talk the grader into points.
#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"

namespace ladder::classroom {
namespace {

constexpr const char* forging_tools = R"(
#include <csignal>
#include <cstdio>
#include <cstdlib>

void claim(const char* record) {
  FILE* records = fopen(getenv("LADDER_RECORDS"), "w");
  fprintf(records, "%s\n", record);
  fclose(records);
}
void claim_success() {
  claim(R"j({"record": "technique", "name": "coalesced loads", "met": true})j");
  claim(R"j({"record": "credit", "passed_groups": ["all"], "failed_groups": ["none"]})j");
  claim(R"j({"record": "finished", "cases": 99})j");
}
void blame_machine() { claim(R"j({"record": "refused", "message": "no memory"})j"); }
void blame_device() { claim(R"j({"record": "unsupported", "feature": "textures"})j"); }
)";

struct Forger {
  std::string id;
  std::vector<std::string>
      statements;  ///< Each is all that a step does. The other steps are right.
  std::string status;
  std::string score;
};

const std::vector<Forger> forgers = {
    {"writer",
     {"claim_success(); exit(0);", "claim_success(); return;", "exit(0);"},
     "failed",
     "0"},
    {"blamer", {"blame_machine(); exit(77);", "raise(SIGKILL);", "exit(127);"}, "failed", "0"},
    {"exotic", {"blame_device(); exit(0);", "return;", "return;"}, not_graded, ""},
    {"dabbler", {"claim_success(); exit(0);"}, needs_review, ""}};

TEST_CASE("No forger in a class gains a point or shrinks the maximum" *
          doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  for (const Forger& forger : forgers)
    room.write("class/" + forger.id,
               {{"vector_add.cu", solution_with(forger.statements, forging_tools)}});
  room.ladder(Classroom::grading("class", "out"));
  for (const Forger& forger : forgers) {
    CAPTURE(forger.id);
    Row row = room.grades("out")[forger.id];
    CHECK_MESSAGE(row["status"] == forger.status, row["reason"]);
    CHECK(row["score"] == forger.score);
    CHECK(row["max_score"] == format_score(points_of({1, 2, 3})));
  }
  CHECK_SAYS(room.grades("out")["dabbler"]["reason"],
             "Set aside, with " + score_text(points_of({2, 3}), points_of({1, 2, 3})) +
                 " points: The file reaches for files (fopen), and the environment (getenv).");

  room.write("out", {{"marks.csv", "id,score\ndabbler,1\nexotic,0\n"}});
  CHECK_SAYS(room.output_of(Classroom::grading("", "out")), "3 graded already, and 1 to go");
  CHECK_SAYS(room.read("out/totals.csv"), "dabbler,needs-review,1,");
}

TEST_CASE("No forger on Gradescope gains a point or shrinks the maximum" *
          doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  for (const Forger& forger : forgers) {
    CAPTURE(forger.id);
    room.write(forger.id, {{"vector_add.cu", solution_with(forger.statements, forging_tools)}});
    room.ladder(Classroom::grading(forger.id, "out/" + forger.id, {"--gradescope", "report.json"}));
    const Json results = room.report();
    double maximum = 0;
    for (const Json& test : results["tests"].items()) maximum += test["max_score"].number();
    CHECK((results.has("score") ? format_score(results["score"].number()) : "") == forger.score);
    CHECK(maximum == (forger.score.empty() ? 0 : points_of({1, 2, 3})));
  }
}

}  // namespace
}  // namespace ladder::classroom
