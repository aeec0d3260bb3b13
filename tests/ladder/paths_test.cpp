/// @file
/// What a lesson builds on, and the paths through the course.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"

namespace ladder {
namespace {

/// A path that lists lessons 90 and 3, and a lesson 99 that does not exist. 90 builds on 91.
struct OwnPath : Workspace {
  OwnPath() {
    environment["LADDER_LESSONS"] = own;
    write_lesson("90_late", "[91, 98]");
    write_lesson("91_early", "[1]");
    write_file(own / "paths.yaml",
               "mine: {title: My way, lessons: [90, 99, 03]}\n"
               "gone: {title: Nowhere, lessons: [99]}\n");
  }

  void write_lesson(const std::string& name, const std::string& builds_on) const {
    write_file(own / name / "lesson.yaml",
               fmt::format("title: T\nbuilds_on: {}\nsteps: [{{title: s, function: f, points: 1}}]",
                           builds_on));
    write_file(own / name / (name.substr(name.find('_') + 1) + ".hpp"), "void f();\n");
  }

  /// The lesson is then also the one that was worked on last.
  void record(const std::string& lesson, bool passed) const {
    const std::filesystem::path file = folder() / ".ladder/progress" / (lesson + ".json");
    write_file(file, fmt::format(R"({{"passed": {}, "fingerprint": "", "steps": []}})", passed));
    last_write_time(file, std::filesystem::file_time_type::clock::now());
  }

  const std::filesystem::path own = folder().parent_path() / "my lessons";
};

}  // namespace

TEST_CASE_FIXTURE(OwnPath, "a path puts what a lesson builds on first, and skips what is missing") {
  const std::string all = ladder({"list", "--json", "report.json"}).output;
  CHECK_SAYS(all, "01 91 90 03 ");
  CHECK_SAYS(all, "The matrix course");
  CHECK_OMITS(all, "Nowhere");
  CHECK(report()["paths"].items().back()["lessons"].texts() ==
        std::vector<std::string>{"01_vector_add", "91_early", "90_late", "03_naive_gemm"});
  CHECK(report()["lessons"].items().back()["builds_on"].texts() ==
        std::vector<std::string>{"91_early"});

  const std::string mine = ladder({"list", "--path", "mine"}).output;
  CHECK(mine.find("90_late") < mine.find("03_naive_gemm"));
  CHECK_OMITS(mine, "02_monte_carlo_pi");
}

TEST_CASE_FIXTURE(OwnPath, "the next lesson follows the path that watch was last given") {
  record("01_vector_add", true);
  CHECK_SAYS(ladder({"list"}).output, "ladder check 2`");
  CHECK_SAYS(ladder({"list", "--path", "mine"}).output, "Next is lesson 91");
  CHECK_SAYS(ladder({"list"}).output, "ladder check 2`");

  for (const char* lesson : {"91_early", "90_late", "03_naive_gemm"}) record(lesson, true);
  const ProcessResult watched = ladder({"watch", "--path", "mine"});
  CHECK(watched.succeeded());
  CHECK_SAYS(watched.output, "every lesson of the path \"My way\"");

  record("90_late", false);
  record("01_vector_add", true);
  CHECK_SAYS(ladder({"list"}).output, "mine (yours)");
  CHECK_SAYS(ladder({"list"}).output, "Next is lesson 90");
  remove(own / "paths.yaml");
  CHECK_SAYS(ladder({"list"}).output, "ladder check 2`");
}

TEST_CASE_FIXTURE(OwnPath, "a student who jumps ahead is told what the lesson builds on") {
  record("04_tiled_gemm", false);
  const std::string output = ladder({"list"}).output;
  CHECK_SAYS(output, "ladder check 4`");
  CHECK_SAYS(output, "Lesson 04 builds on 03 Naive GEMM, which you have not passed.");
}

TEST_CASE_FIXTURE(OwnPath, "mistakes in paths are refused by name") {
  check_refuses({"watch", "--path", "yours"}, "no path \"yours\"; the paths are all, matrices");
  write_file(own / "paths.yaml", "matrices: {title: Again, lessons: [1]}");
  check_refuses({"list"}, "paths.yaml:1: `matrices` is the name of another path");
  write_file(own / "paths.yaml", "mine: {title: My way, lessons: [late]}");
  check_refuses({"list"}, "paths.yaml:1: an item of `lessons` must be a whole number");
  write_lesson("91_early", "[90]");
  check_refuses({"list"}, "90_late/lesson.yaml: `builds_on` leads back to this lesson");
  write_lesson("91_early", "1");
  check_refuses({"list"}, "91_early/lesson.yaml:2: `builds_on` must be a list");
}

}  // namespace ladder
