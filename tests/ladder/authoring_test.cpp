/// @file
/// What the author of a lesson is told of mistakes in it. Each test spoils the sample lesson.
#include <doctest/doctest.h>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder {
namespace {

struct Sample : Workspace {
  Sample() {
    REQUIRE(ladder({"new", lesson}).succeeded());
    environment["LADDER_LESSONS"] = lesson.parent_path();
  }

  void edit(const char* file, const std::string& old_text, const std::string& new_text) const {
    std::string text = read_file(lesson / file);
    REQUIRE_MESSAGE(text.find(old_text) != std::string::npos, old_text);
    write_file(lesson / file, text.replace(text.find(old_text), old_text.size(), new_text));
  }

  /// What is printed, with each run of white space as one space.
  std::string output_of(const std::vector<std::string>& arguments, int status) const {
    const ProcessResult result = ladder(arguments);
    CHECK_MESSAGE(result.code == status, result.output);
    std::string words;
    for (const char letter : result.output) {
      if (letter != ' ' && letter != '\n') {
        words += letter;
      } else if (!words.ends_with(' ')) {
        words += ' ';
      }
    }
    return words;
  }

  std::string check_solution(int status) const {
    return output_of({"check", "50", "--solution", "--device", "cpu"}, status);
  }

  const std::filesystem::path lesson = folder() / "mine/50_scale";
};

TEST_SUITE("a lesson's author" * doctest::skip(lacks_cpu_device())) {
  TEST_CASE_FIXTURE(Sample, "points and hints that the check never gives are named") {
    std::string words;
    SUBCASE("technique points") {
      edit("lesson.yaml", "points: 2", "points: 2\n    technique_points: 1");
      words = "lesson.yaml:7: `technique_points` cannot be earned";
    }
    SUBCASE("a habit's hints") {
      edit("lesson.yaml", "coalesced stores", "coalesced loads");
      words =
          "lesson.yaml:22: `coalesced loads` is not a habit of step 3, where the check judges "
          "coalesced stores";
    }
    SUBCASE("a starter that does not give up") {
      edit("solution/scale.cu", "END STEP: not_started();", "END STEP");
      words = "solution/scale.cu:20: the starter's `scale_by_row` does not call not_started()";
    }
    CHECK_SAYS(check_solution(2), words);
    CHECK_SAYS(output_of({"handout", "50", "--out", "handout", "--no-build"}, 2), words);
    CHECK_FALSE(exists(folder() / "handout"));
  }

  TEST_CASE_FIXTURE(Sample, "speed points need a timed case") {
    edit("check/steps.cpp", ".timed({{4096, 4096}}, {64, 64})", "");
    CHECK_SAYS(check_solution(2), "lesson.yaml:18: `speed_points` cannot be earned");
  }

  TEST_CASE_FIXTURE(Sample, "rivals are compiled without a GPU, or said not to be") {
    if (!toolchain::why_unavailable(toolchain::Device::gpu).empty()) {
      CHECK_SAYS(check_solution(0), "Not compiled: ");
      return;
    }
    edit("check/rivals.cu", "scale_by_cublas", "scale_by_library");
    CHECK_SAYS(check_solution(2), "nothing defines scale_by_cublas");
    edit("check/rivals.cu", "(m);", "(m)");
    CHECK_SAYS(check_solution(2), "check/rivals.cu:");
  }

  TEST_CASE_FIXTURE(Sample, "a mistake in the check or a hidden case is blamed on its own file") {
    edit("check/steps.cpp", ".inspect({32, 2048})", "");
    edit("check/steps.cpp", "  c.expect(", "  // c.expect(");
    edit("solution/cases.yaml", "[79, 1033]", "[79]");
    const std::string output = check_solution(2);
    CHECK_SAYS(output,
               "check/ is at fault, in step 1: `needs` and `earns` must follow an `inspect`");
    CHECK_SAYS(output, "check/ is at fault, in step 2: its description compares nothing");
    CHECK_SAYS(output, "solution/cases.yaml is at fault, in step 3");
  }

  TEST_CASE_FIXTURE(Sample, "a solution that fails is blamed on the lesson, and not on a limit") {
    edit("solution/scale.cu", "d[i / n] * a[i]", "d[i / n] * a[i] * 1.000001F");
    CHECK_SAYS(check_solution(1), "only rounding, but this check is exact: it allows no `Near`");
    CHECK_SAYS(output_of({"handout", "50", "--out", "handout", "--no-build"}, 2), "does not pass");
    write_file(folder() / "class/first/scale.cu", read_file(lesson / "solution/scale.cu"));
    const std::string output = output_of({"grade", "class", "--lesson", "50", "--out", "graded",
                                          "--device", "cpu", "--already-sandboxed"},
                                         2);
    CHECK_SAYS(output, "The lesson needs mending, and `ladder check 50 --solution` says more");
    CHECK(output.find("limits") == std::string::npos);
  }

  TEST_CASE_FIXTURE(Sample, "a little data through shared memory is a use of it, and none is not") {
    edit("check/steps.cpp", "has_threads(32, \"row\")", "uses_shared_memory");
    CHECK_SAYS(check_solution(1), "the data does not pass through shared memory");
    // Each thread fetches its neighbour's factor, which is one load among thousands.
    edit("solution/scale.cu", "  if (row >= m) return;\n", R"(
    __shared__ float factors[block_size];
    if ((row ^ 1) < m) factors[threadIdx.x ^ 1] = d[row ^ 1];
    __syncthreads();
    if (row >= m) return;
    const float factor = factors[threadIdx.x];
  )");
    edit("solution/scale.cu", "d[row] * a", "factor * a");
    CHECK_SAYS(check_solution(0), "3 of 3 steps passed");
  }
}

}  // namespace
}  // namespace ladder
