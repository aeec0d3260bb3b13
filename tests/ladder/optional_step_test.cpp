#include <doctest/doctest.h>

#include "tests/ladder/fake_machine.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/junit.hpp"

namespace ladder {
namespace {

/// The rig's first step, which a test can script, is the optional one.
struct OptionalRig : fake::Rig {
  explicit OptionalRig(toolchain::Device device = toolchain::Device::cpu) : Rig(device) {
    submission.lesson.steps[0] = {
        .number = 1, .title = "tuned", .function = "first_function", .optional = true};
  }
};

}  // namespace

TEST_CASE_FIXTURE(OptionalRig, "an optional step that the file omits is not started") {
  cpu.build.omitted_functions = {"first_function"};
  const LessonGrade result = grade();
  CHECK(log() == "cpu 2 full\n");
  CHECK(result.steps[0].trial.verdict == Verdict::not_started);
  CHECK(result.all_findings().empty());
  CHECK(result.status() == Verdict::passed);
  CHECK_SAYS(lesson_text(result, {}), "step 1, tuned (optional): not started\n");
  CHECK_SAYS(closing_text({result}, {}),
             "1 of 1 step passed, 8 of 8 points. 0 of 1 optional step passed.\n");

  const Json report = check_report("Fake", 1, {result});
  CHECK(report["passed"].flag());
  CHECK(report["lessons"].items().at(0)["steps"].items().at(0)["optional"].flag());
  CHECK_SAYS(junit_of_check(report), R"(tests="2" failures="0" errors="0" skipped="1")");
}

TEST_CASE_FIXTURE(OptionalRig, "an optional step that fails is shown, and costs nothing") {
  cpu.first_step = fake::sends({Finding{Kind::race, Severity::error, "", 0, "two writers"}});
  const LessonGrade result = grade();
  CHECK(result.status() == Verdict::passed);
  CHECK(result.points().earned == result.points().possible);
  CHECK(count_required_steps({result}, Verdict::failed) == 0);
  CHECK_SAYS(lesson_text(result, {}), "two writers");
  CHECK_SAYS(junit_of_check(check_report("Fake", 1, {result})), R"(<skipped message="failed">)");
}

TEST_CASE("an optional step is timed like the others") {
  const LessonGrade result = OptionalRig(toolchain::Device::gpu).grade();
  CHECK(result.steps[0].trial.measurements.size() == 1);
  CHECK(result.steps[0].points().possible == 0);
  CHECK_SAYS(lesson_text(result, {}), "(optional): passed 3 cases\n");
}

}  // namespace ladder
