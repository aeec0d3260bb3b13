#include <doctest/doctest.h>

#include "tests/ladder/fake_machine.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/views/grade_view.hpp"

namespace ladder {
namespace {

struct GpuRig : fake::Rig {
  GpuRig() : Rig(toolchain::Device::gpu) {
    install_sanitizer("echo '========= ERROR SUMMARY: 0 errors'");
  }

  std::string report(const LessonGrade& lesson) const {
    const Machine& machine = options.machine;
    return lesson_text(lesson, machine) + summary_table({lesson}, machine) +
           closing_text({lesson}, machine);
  }
};

}  // namespace

TEST_CASE_FIXTURE(GpuRig, "timed runs come last, one at a time, each beside the reference's") {
  const LessonGrade lesson = grade();
  CHECK(lesson.points().earned == 20);
  CHECK(lesson.points().possible == 20);
  CHECK(
      log().ends_with("sanitized\ngpu 1 full\nreference 1 speed\ngpu 2 full\nreference 2 speed\n"));
  CHECK_OMITS(log(), "racecheck");
  CHECK_SAYS(report(lesson), "1.00 TFLOP/s");
  CHECK_SAYS(report(lesson), "2.00x cuBLAS");
  CHECK_SAYS(report(lesson), "compute-sanitizer was clean on the small cases of 2 steps");
}

TEST_CASE_FIXTURE(GpuRig, "a race that a GPU would get away with fails on the CPU device") {
  cpu.first_step =
      fake::sends({Finding{Kind::race, Severity::error, "tiles.cu", 3, "luck"}, Finished{1}});
  const LessonGrade lesson = grade();
  CHECK(lesson.steps[0].trial.verdict == Verdict::failed);
  CHECK(lesson.steps[0].points().earned == 0);
  CHECK(lesson.steps[0].points().possible == 10);
  CHECK_OMITS(log(), "gpu 1");
}

TEST_CASE_FIXTURE(GpuRig, "a fault that only the GPU's large cases show fails too") {
  gpu.first_step = "[ $scope = sanitized ] || kill -SEGV $$\n" + fake::passes();
  CHECK(grade().steps[0].trial.verdict == Verdict::failed);
}

TEST_CASE_FIXTURE(GpuRig, "what the CPU device cannot run is graded on the GPU alone") {
  const Finding unknown{Kind::compile, Severity::error, "tiles.cu", 3, "tex2D was not declared"};
  SUBCASE("unsupported at run time") { cpu.first_step = fake::sends({Unsupported{"textures"}}); }
  SUBCASE("too slow there") {
    cpu.first_step = fake::sends({CaseStarted{"n=9", 0.05}}) + "sleep 600";
  }
  SUBCASE("only nvcc compiles it") {
    cpu.build.findings = {unknown};
    cpu.build.obstacles["first_function"] = {{unknown}, ""};
  }
  const LessonGrade lesson = grade();
  CHECK(lesson.status() == Verdict::passed);
  CHECK(lesson.all_findings().empty());
  CHECK(lesson.steps[0].points().earned == 8);
  CHECK(lesson.steps[0].points().possible == 10);  // No answer can shrink its maximum.
  CHECK_SAYS(log(), "racecheck");
  CHECK_SAYS(report(lesson), "The GPU alone graded this step");
}

TEST_CASE_FIXTURE(GpuRig, "code that only the CPU device compiles is not CUDA") {
  const Finding host_call{Kind::compile, Severity::error, "tiles.cu", 3,
                          "calling a __host__ function"};
  gpu.build.findings = {host_call};
  gpu.build.obstacles["first_function"] = {{host_call}, ""};
  const LessonGrade lesson = grade();
  CHECK(lesson.steps[0].trial.verdict == Verdict::failed);
  CHECK(lesson.steps[1].trial.verdict == Verdict::passed);
  CHECK(lesson.all_findings().size() == 1);
}

TEST_CASE_FIXTURE(GpuRig, "without the CPU device there are no technique points, and it says so") {
  options.machine.equipment.why_no_cpu_device = "libbacktrace is missing";
  const LessonGrade lesson = grade();
  CHECK(lesson.points().earned == 16);
  CHECK(lesson.points().possible == 16);
  CHECK_SAYS(report(lesson), "libbacktrace is missing");
  CHECK_SAYS(log(), "racecheck");

  write_file(submission.source, "// Only calls to cuBLAS.");
  grade();
  CHECK_OMITS(log(), "racecheck");
}

TEST_CASE_FIXTURE(GpuRig, "speed points fall in steps, far from the noise") {
  for (const auto& [seconds, points] : {std::pair{1.4e-3, 2}, {2.5e-3, 1}, {4e-3, 0}}) {
    gpu.first_step = fake::passes(seconds);
    const StepGrade step = grade().steps[0];
    CHECK(step.trial.verdict == Verdict::passed);
    CHECK(step.speed.earned == points);
  }
}

TEST_CASE_FIXTURE(GpuRig, "one slow run costs no points") {
  gpu.first_step =
      "if [ $scope = full ]; then\n" + fake::passes(9e-3) + "else\n" + fake::passes() + "fi";
  CHECK(grade().steps[0].speed.earned == 2);
}

TEST_CASE_FIXTURE(GpuRig, "with no time from a reference, speed is not measured") {
  SUBCASE("it fails") { reference.first_step = "exit 1"; }
  SUBCASE("it is not there") { submission.reference = "no such file.cu"; }
  const StepGrade step = grade().steps[0];
  CHECK(step.points().earned == 8);
  CHECK(step.points().possible == 8);
}

TEST_CASE_FIXTURE(GpuRig, "the solution does not race itself") {
  submission.source = submission.reference;
  CHECK(grade().points().earned == 20);
  CHECK_OMITS(log(), "speed");
}

TEST_CASE_FIXTURE(GpuRig, "compute-sanitizer's error fails a step that gave right answers") {
  install_sanitizer(
      "echo '========= Invalid __global__ read of size 8 bytes'\n"
      "echo '=========     at kernel(double *)+0x70 in /a/tiles.cu:17'");
  const Trial trial = grade().steps[0].trial;
  CHECK(trial.verdict == Verdict::failed);
  CHECK(trial.findings.at(0).line == 17);
}

TEST_CASE_FIXTURE(GpuRig, "a sanitizer that cannot run is skipped, never passed or failed") {
  SUBCASE("it refuses") {
    install_sanitizer("echo '========= Error: Device not supported'; exit 255");
  }
  SUBCASE("it dies") { install_sanitizer("kill -SEGV $$"); }
  SUBCASE("it is not installed") { options.machine.equipment.sanitizer.clear(); }
  const LessonGrade lesson = grade();
  CHECK(lesson.points().earned == 20);
  CHECK_SAYS(report(lesson), "Skipped compute-sanitizer");
  CHECK_OMITS(report(lesson), "was clean");
}

TEST_CASE_FIXTURE(GpuRig, "a step that was timed in several configurations explains each") {
  gpu.first_step = fake::sends(
      {Measurement{1, "n=1024 block=64", 1, 2, 0, 9, 1, 0, {}, "too few warps"},
       Measurement{1, "n=1024 block=256", 1, 2, 0, 9, 1, 0, {}, "full waves"}, Finished{2}});
  const std::string text = report(grade());
  CHECK_SAYS(text, "\n    too few warps\n");
  CHECK_SAYS(text, "\n    full waves\n");
}

}  // namespace ladder
