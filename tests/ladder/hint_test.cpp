#include <doctest/doctest.h>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"

namespace ladder {
namespace {

/// Saves lesson 01's progress: step 1 has passed, and `others` are the records of steps 2 and 3.
void remember_steps(const Workspace& workspace, const std::string& others, bool passed = false) {
  write_file(workspace.folder() / ".ladder/progress/01_vector_add.json",
             R"({"passed": )" + Json(passed).line() +
                 R"(, "fingerprint": "1", "steps": [{"status": "passed", "hints_shown": 0}, )" +
                 others + "]}");
}

const std::string missed_coalescing =
    R"({"status": "passed", "hints_shown": 0, "missed_habits": ["coalesced loads"]}, )";

}  // namespace

TEST_CASE_FIXTURE(Workspace, "a missed habit gets its hints, and then the next step does") {
  remember_steps(*this, missed_coalescing + R"({"status": "not-started", "hints_shown": 0})");
  CHECK_SAYS(ladder({"hint"}).output, "missed a habit: coalesced loads.\nHint 1 of 2");
  CHECK_SAYS(ladder({"hint"}).output, "Hint 2 of 2");
  CHECK_SAYS(ladder({"hint"}).output, "step 3, sixteen bytes at a time\nHint 1 of");
  CHECK_SAYS(ladder({"hint", "--step", "2"}).output, "coalesced loads");
}

TEST_CASE_FIXTURE(Workspace, "a failure comes before a habit, and a habit before the next lesson") {
  remember_steps(*this, missed_coalescing + R"({"status": "failed", "hints_shown": 0})");
  CHECK_SAYS(ladder({"hint"}).output, "step 3");
  remember_steps(*this, missed_coalescing + R"({"status": "passed", "hints_shown": 0})", true);
  CHECK_SAYS(ladder({"hint"}).output, "01 Vector add, step 2");
}

TEST_CASE_FIXTURE(Workspace, "progress of 0.2.0 opens whole, and a mistyped one stops nobody") {
  remember_steps(*this, R"({"status": "failed", "hints_shown": 1})");
  CHECK_SAYS(ladder({"hint"}).output, "Hint 2 of");
  CHECK_SAYS(ladder({"list"}).output, "failed");
  remember_steps(*this, R"({"status": 7})");
  CHECK_SAYS(ladder({"hint"}).output, "step 1");
}

}  // namespace ladder
