#include "tools/classroom/policy.hpp"

#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/classroom/digest.hpp"
#include "tools/ladder/grading/scoring.hpp"

namespace ladder::classroom {
namespace {

Policy policy_of(const std::string& text) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "course.yaml", text);
  return load_policy(scratch.path() / "course.yaml", the_course());
}

TEST_CASE("The course file's weights and thresholds decide the speed points") {
  const Policy policy =
      policy_of("lessons: {1: 20}\nweights: {speed: 4}\nspeed: {full: 0.9, half: 0.8}\n");
  const Step step = policy.apply_to(first_lesson()).steps.back();
  const auto points_at = [&](double ratio) {
    return score_step(step, {.gpu = Trial{.verdict = Verdict::passed},
                             .speed_ratio = ratio,
                             .speed_counts = true})
        .speed.earned;
  };
  const double usual = first_lesson().steps.back().speed_points;
  CHECK(points_at(0.95) == 4 * usual);
  CHECK(points_at(0.85) == 2 * usual);
  CHECK(points_at(0.75) == 0);
  CHECK(policy.worth_of(first_lesson()) == 20);
  CHECK_THROWS(policy.apply_to(the_course().lesson("2")));
}

TEST_CASE("A mistake in the course file is refused with its line") {
  CHECK_REFUSED(policy_of("seed: a\nsede: b\n"), "course.yaml:2: `sede`");
  CHECK_REFUSED(policy_of("limits:\n  step_seconds: 1,5\n"), "course.yaml:2: `step_seconds`");
  CHECK_REFUSED(policy_of("limits:\n\tstep_seconds: 9\n"), "not tabs");
  CHECK_REFUSED(policy_of("limits: {memory_mib: .nan}"), "must be a number");
  CHECK_REFUSED(policy_of("seed: a\nseed: b\n"), "set twice");
  CHECK_REFUSED(policy_of("speed: {full: 0.1}"), "at most `full`");
  CHECK_REFUSED(policy_of("lessons: {1: 5, 01: 6}"), "`01` is set twice");
  CHECK_REFUSED(policy_of("writen: {1: 5}"), "`writen`");
  CHECK_REFUSED(policy_of("weights:\n\u00A0\u00A0speed: 2\n"),
                ":2: this line has a no-break space");
  CHECK_REFUSED(policy_of("lessons: [\u201C1\u201D]"), ":1: this line has a curly quote");
  CHECK_REFUSED(policy_of("lessons: [99]"), "no lesson \"99\"");
}

TEST_CASE("The public part of a course file grades the same, and has no seed") {
  const std::string text = policy_of("seed: marmalade\nlessons: {1: 7.5}\nlimits: {disk_mib: 9}")
                               .public_part({first_lesson()})
                               .line();
  CHECK_OMITS(text, "marmalade");
  CHECK(policy_of(text).worth_of(first_lesson()) == 7.5);
  CHECK(policy_of(text).limits.disk_bytes == 9 * mebibyte);
}

TEST_CASE("A lesson's version follows its own grading files, and nothing else") {
  const ScratchFolder course;
  const std::filesystem::path lesson = course.path() / "lessons/20_scan";
  const auto version_with = [&](const std::filesystem::path& file) {
    write_file(file, file.filename().string());
    return version_of(lesson, course.path() / "solutions/20_scan/scan.cu");
  };
  const std::string first = version_with(lesson / "lesson.yaml");
  for (const char* file : {"scan.cu", "README.md", "check/notes.md", "../21_sort/lesson.yaml",
                           "../../common/sort.hpp"})
    CHECK_MESSAGE(version_with(lesson / file) == first, file);
  std::set<std::string> versions = {first};
  for (const char* file : {"scan.hpp", "check/scan.cpp", "../../solutions/20_scan/scan.cu",
                           "../../solutions/20_scan/cases.yaml"})
    CHECK_MESSAGE(versions.insert(version_with(lesson / file)).second, file);
}

TEST_CASE("A file's seed follows from the private seed and the file") {
  CHECK(sha256_of("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const std::uint64_t seed = seed_for("private", "file");
  CHECK(seed_for("private", "file") == seed);
  CHECK(seed_for("private", "other file") != seed);
  CHECK(seed_for("other", "file") != seed);
}

}  // namespace
}  // namespace ladder::classroom
