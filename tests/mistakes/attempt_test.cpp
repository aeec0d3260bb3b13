/// @file
/// Tests the lists of attempts, and that the code which checks them can fail.

#include "tests/mistakes/attempt.hpp"

#include <doctest/doctest.h>

#include <set>

#include "tests/mistakes/compose.hpp"
#include "tests/mistakes/surprises.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder::mistakes {
namespace {

const std::string two_steps = R"(int one() {
  // STEP 1: Add.
  return x + x;
  // END STEP: not_started();
}

int two() {
  // STEP 2: Add twice.
  return x +
         x + y;
  // END STEP: not_started();
}
)";

std::string composed(const std::string& yaml) {
  return compose(two_steps, parse_attempts(yaml, 2).at(0));
}

TEST_CASE("every kind of finding is some attempt's diagnosis") {
  const Course course = Course::find();
  std::set<Kind> kinds;
  for (const Lesson& lesson : course.lessons()) {
    for (const Attempt& attempt : attempts_at(lesson)) {
      if (attempt.diagnosis) kinds.insert(attempt.diagnosis->kind);
    }
  }
  for (int number = 0; number <= static_cast<int>(Kind::bank_conflict); ++number) {
    const auto kind = static_cast<Kind>(number);
    CHECK_MESSAGE(kinds.contains(kind), name_of(kind));
  }
}

TEST_CASE("a replacement goes into its own step, whatever the white space") {
  CHECK(composed("- {name: a, step: 2, solved: [1], replace: {x + x: z}}") ==
        "int one() {\n  // STEP 1: Add.\n  return x + x;\n}\n\n"
        "int two() {\n  // STEP 2: Add twice.\n  return z + y;\n}\n");
}

TEST_CASE("a body and its helpers take the step's place, and other steps are not started") {
  CHECK(composed(R"(- {name: a, step: 2, helpers: "int z;\n", body: "return z;"})") ==
        "int one() {\n  not_started();\n}\n\nint z;\nint two() {\n  return z;\n}\n");
}

TEST_CASE("an attempt that no longer fits the solution, or is misspelt, is refused") {
  CHECK_THROWS_WITH(composed("- {name: a, step: 1, replace: {x * x: z}}"),
                    "the solution has `x * x` 0 times, not once");
  CHECK_THROWS_WITH(composed("- {name: a, step: 1, replace: {x: z}}"),
                    "the solution has `x` 2 times, not once");
  CHECK_THROWS_WITH(
      composed("- {name: a, step: 1, eror: race}"),
      "mistakes.yaml:1: `eror` is not a key here; the keys are name, step, solved, replace, "
      "helpers, body, saved_on_windows, time_scale, error, warning, at, says, also");
  CHECK_THROWS_WITH(composed("- {name: a, step: 1, error: rice}"),
                    "mistakes.yaml:1: `error` must be a kind of finding, not \"rice\"");
  CHECK_THROWS_WITH(composed("- {name: a, step: 3}"),
                    "mistakes.yaml:1: `step` must be from 1 to 2");
  CHECK_THROWS_WITH(composed("- {name: a, step: 1, says: b}"),
                    "mistakes.yaml:1: `says` needs `error` or `warning`");
  CHECK_THROWS_WITH(composed("- {name: a, step: 1}\n- {name: a, step: 2}"),
                    "mistakes.yaml:2: `name` is another attempt's");
}

TEST_CASE("failing is not enough: the kind, the line and the words must be right") {
  const Finding race = {Kind::race, Severity::error, "a.cu", 2, "by luck"};
  const LessonGrade grade = {
      .steps = {{.step = {.number = 1, .points = 2},
                 .trial = {.verdict = Verdict::failed, .findings = {race}}}}};
  const auto surprises = [&](const std::string& keys) {
    return surprises_in(grade, parse_attempts("- {name: a, " + keys + "}", 2).at(0),
                        "load\nstore\n");
  };
  CHECK(surprises("step: 1, error: race, at: store, says: luck").empty());
  CHECK(surprises("step: 1, error: leak") == "the kind is race, not leak\n");
  CHECK(surprises("step: 1, error: race, at: load") == "line 2 is blamed, which lacks `load`\n");
  CHECK(surprises("step: 1, error: race, says: skill") == "it does not say: skill\n");
  CHECK(surprises("step: 1, error: race, also: leak") == "the second finding is missing\n");
  CHECK(surprises("step: 1, warning: race") == "there is no warning\n");
  CHECK(
      surprises("step: 1") ==
      "step 1 is failed, not passed\na correct step has a finding\na correct step lacks points\n");
}

}  // namespace
}  // namespace ladder::mistakes
