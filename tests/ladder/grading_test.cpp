#include <doctest/doctest.h>

#include "tests/ladder/fake_machine.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/views/grade_view.hpp"

namespace ladder {
namespace {

using fake::sends;

/// The grade of a lesson whose first step runs `commands` on the CPU device.
LessonGrade grade_on_cpu(const std::string& commands) {
  fake::Rig rig(toolchain::Device::cpu);
  rig.cpu.first_step = commands;
  rig.options.limits.output_bytes = 1 << 16;
  return rig.grade();
}

void check_first_step_fails(const LessonGrade& grade, Kind kind, const std::string& words) {
  const Trial& trial = grade.steps[0].trial;
  CHECK(trial.verdict == Verdict::failed);
  CHECK(trial.failing_case == "n=33");
  REQUIRE(trial.findings.size() == 1);
  CHECK(trial.findings[0].kind == kind);
  CHECK_SAYS(trial.findings[0].message, words);
  CHECK(grade.steps[1].trial.verdict == Verdict::passed);
  CHECK(grade.points().earned == 8);
  CHECK(grade.points().possible == 16);
}

std::string starts_case(double limit_seconds = 60) {
  return sends({CaseStarted{"n=33", limit_seconds}});
}

}  // namespace

TEST_CASE("without a GPU, speed points leave the maximum") {
  const LessonGrade grade = grade_on_cpu(fake::passes());
  CHECK(grade.status() == Verdict::passed);
  CHECK(grade.points().earned == 16);
  CHECK(grade.points().possible == 16);
}

TEST_CASE("a step that ends badly fails with its cause and its case, and the next is graded") {
  check_first_step_fails(grade_on_cpu(starts_case() + "exit 0"), Kind::crash,
                         "exited with status 0");
  check_first_step_fails(grade_on_cpu(starts_case() + "exit 127"), Kind::crash,
                         "exited with status 127");
  check_first_step_fails(grade_on_cpu(starts_case() + "kill -SEGV $$"), Kind::crash,
                         "device pointer");
  check_first_step_fails(grade_on_cpu(starts_case(0.05) + "sleep 600"), Kind::hang,
                         "still running");
  check_first_step_fails(grade_on_cpu(starts_case() + "yes"), Kind::hang, "printed");
}

TEST_CASE("an error fails a step that finishes, and a crash that follows it is not blamed too") {
  const Finding race{Kind::race, Severity::error, "tiles.cu", 31, "two writers"};
  check_first_step_fails(grade_on_cpu(starts_case() + sends({race}) + fake::passes()), Kind::race,
                         "two writers");
  check_first_step_fails(grade_on_cpu(starts_case() + sends({race}) + "kill -ABRT $$"), Kind::race,
                         "two writers");
}

TEST_CASE("a step that fails earns its share of the groups that pass, and no other points") {
  const Finding wrong{Kind::wrong_result, Severity::error, "", 0, "not 5"};
  const LessonGrade grade =
      grade_on_cpu(starts_case() + sends({wrong, Credit{{"whole", "tiny"}, {"ragged"}}}));
  CHECK(grade.steps[0].trial.verdict == Verdict::failed);
  CHECK(grade.steps[0].points().earned == 4);
  CHECK(grade.steps[0].points().possible == 8);
  CHECK_SAYS(lesson_text(grade, {}), "It fails on: ragged.");
}

TEST_CASE("a fault of the machine is not the student's failure") {
  const std::string no_library =
      "echo 'error while loading shared libraries: libblas.so'; exit 127";
  for (const std::string& commands :
       {sends({Refused{"too little memory"}}), sends({Unsupported{"textures"}}),
        sends({Finished{0}}), no_library}) {
    const Trial trial = grade_on_cpu(commands).steps[0].trial;
    CHECK(trial.verdict == Verdict::not_graded);
    CHECK_FALSE(trial.reason.empty());
    CHECK(trial.findings.empty());
  }
}

TEST_CASE("technique points are shared among the habits") {
  const LessonGrade grade = grade_on_cpu(sends({Technique{"reuse", false}}) + fake::passes());
  CHECK(grade.status() == Verdict::passed);
  CHECK(grade.steps[0].technique.earned == 1);
}

TEST_CASE("a missed habit points to its hints, if it has any") {
  fake::Rig rig(toolchain::Device::cpu);
  rig.cpu.first_step = sends({Technique{"reuse", false}}) + fake::passes();
  CHECK_OMITS(lesson_text(rig.grade(), {}), "ladder hint");
  rig.submission.lesson.steps[0].habit_hints["reuse"] = {"a hint"};
  CHECK_SAYS(lesson_text(rig.grade(), {}), "More: ladder hint 4 --step 1\n");
}

TEST_CASE("a compile error fails its own step, or else the lesson") {
  fake::Rig rig(toolchain::Device::cpu);
  const Finding typo{Kind::compile, Severity::error, "tiles.cu", 9, "expected ;"};
  rig.cpu.build.findings = {typo};

  LessonGrade grade = rig.grade();
  CHECK(grade.status() == Verdict::failed);
  CHECK(grade.file_findings.size() == 1);

  rig.cpu.build.obstacles["first_function"] = {{typo}, ""};
  grade = rig.grade();
  CHECK(rig.log() == "cpu 2 full\n");
  CHECK(grade.steps[0].trial.verdict == Verdict::failed);
  CHECK(grade.file_findings.empty());
}

TEST_CASE("an uninitialised local fails the step that uses it, though its results were right") {
  fake::Rig rig(toolchain::Device::cpu);
  rig.cpu.build.findings = {{Kind::uninitialized, Severity::error, "tiles.cu", 9, "sum"}};
  rig.cpu.build.findings_by_function["first_function"] = rig.cpu.build.findings;
  const LessonGrade grade = rig.grade();
  CHECK(grade.steps[0].trial.verdict == Verdict::failed);
  CHECK(grade.points().earned == 8);
}

TEST_CASE("the message gives the kind, the case, the place and a next step, and stays text") {
  const Finding race{Kind::race, Severity::error, "/home/a/tiles.cu", 31, "two \x1b[2Jwriters"};
  const LessonGrade grade = grade_on_cpu(starts_case() + sends({race}) + "printf 'debug\\033[H'");
  CHECK_SAYS(lesson_text(grade, {}),
             " (n=33)\n"
             "  tiles.cu:31  two \\x1b[2Jwriters\n"
             "  Such code can give the right result by luck, and a wrong one on another run or "
             "GPU.\n"
             "  The code printed:\n"
             "  | debug\\x1b[H\n"
             "  More: ladder hint 4 --step 1\n");
}

}  // namespace ladder
