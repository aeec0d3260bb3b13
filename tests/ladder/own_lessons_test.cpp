/// @file
/// Lessons in `LADDER_LESSONS`, and what is said of mistakes in a lesson's files.
#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder {
namespace {

const std::string tally_yaml = R"(title: Tally
steps:
  - title: one block
    function: tally_block
    points: 2
  - title: tuned
    function: tally_tuned
    optional: true
)";

/// A workspace that was made before lesson 90 was written.
struct OwnLesson : Workspace {
  OwnLesson() {
    environment["LADDER_LESSONS"] = own;
    write_file(tally / "lesson.yaml", tally_yaml);
    write_file(tally / "tally.hpp",
               "// Not tally_all().\nvoid tally_block();\nvoid tally_tuned();\n");
    write_file(tally / "README.md", "[Why](solution/README.md), and [what](tally.hpp).");
    write_file(tally / "check/harness.cpp", "");
    write_file(tally / "tally.cu.bak", "the answer");
    write_file(tally / "solution/README.md", "");
    write_file(tally / "solution/tally.cu", "// STEP 1: Tally.\nthe answer\n// END STEP\n");
  }

  void check_yaml_refused(const std::string& old_text, const std::string& new_text,
                          const std::string& words) const {
    std::string yaml = tally_yaml;
    write_file(tally / "lesson.yaml", yaml.replace(yaml.find(old_text), old_text.size(), new_text));
    check_refuses({"list"}, "90_tally/lesson.yaml:" + words);
  }

  void check_furnished(const std::filesystem::path& workspace) const {
    const std::filesystem::path copy = workspace / "lessons/90_tally";
    CHECK(read_file(copy / "tally.cu") == "// TODO(step 1): Tally.\n");
    CHECK(read_file(copy / "README.md") == "Why, and [what](tally.hpp).");
    CHECK_SAYS(read_file(workspace / "compile_commands.json"), "90_tally/tally.cu");
    for (const char* name : {"solution", "check", "tally.cu.bak"}) CHECK_FALSE(exists(copy / name));
  }

  const std::filesystem::path own = folder().parent_path() / "my lessons";
  const std::filesystem::path tally = own / "90_tally";
};

}  // namespace

TEST_CASE_FIXTURE(OwnLesson, "a new workspace gets a lesson of one's own, without its secrets") {
  REQUIRE(ladder({"init", "../another"}).succeeded());
  check_furnished(folder() / "../another");
}

TEST_CASE_FIXTURE(OwnLesson, "an older workspace is told how to get a lesson, and gets it whole") {
  CHECK_SAYS(ladder({"list"}).output, "optional  not started (new: ladder reset 90)");
  check_refuses({"check", "90"}, "`ladder reset 90` brings it");
  CHECK_SAYS(ladder({"reset", "90"}).output, "Lesson 90 Tally is now in");
  check_furnished(folder());
  CHECK_SAYS(ladder({"hint", "90"}).output, "step 1, one block");
}

TEST_CASE_FIXTURE(OwnLesson, "a workspace that has such a lesson asks for LADDER_LESSONS") {
  REQUIRE(ladder({"reset", "90"}).succeeded());
  environment["LADDER_LESSONS"] = "";
  for (const char* name : {"90", "tally"}) check_refuses({"check", name}, "set LADDER_LESSONS");
  check_refuses({"check", "91"}, "there is no lesson");
}

TEST_CASE_FIXTURE(OwnLesson, "folders that clash or are badly named are refused by name") {
  const auto check_folder_refused = [&](const char* name, const std::string& words) {
    rename(tally, own / name);
    check_refuses({"list"}, words);
    check_refuses({"list"}, (own / name).string());
    rename(own / name, tally);
  };
  check_folder_refused("04_tally", "lessons/04_tiled_gemm");
  check_folder_refused("04_tiled_gemm", "two lessons have the number 4");
  check_folder_refused("90_gemv", "two lessons have the file gemv.cu");
  for (const char* name : {"tally", "9_tally", "90_my tally", "90_"}) {
    check_folder_refused(name, "badly named");
  }
  for (const std::filesystem::path& wrong : {tally, own / "missing"}) {
    environment["LADDER_LESSONS"] = wrong;
    check_refuses({"list"}, "LADDER_LESSONS is " + wrong.string());
  }
  environment["LADDER_LESSONS"] = own;
  remove(tally / "lesson.yaml");
  check_refuses({"list"}, "90_tally/lesson.yaml is missing");
}

TEST_CASE_FIXTURE(OwnLesson, "a mistake in lesson.yaml names the file, the line and the key") {
  check_yaml_refused("points", "pionts", "5: `pionts` is not a key here");
  check_yaml_refused("points: 2", "points: 2\n    points: 3", "6: `points` is set twice");
  check_yaml_refused("points: 2", "points: two", "5: `points` must be a number");
  check_yaml_refused("points: 2", "points: -1", "5: `points` must be a number from 0");
  check_yaml_refused("    points: 2\n", "", "3: an item of `steps` lacks `points`");
  check_yaml_refused("points: 2", "optional: true", "2: `steps` must have a step that is not");
  check_yaml_refused("true", "true\n    speed_points: 1", "9: `speed_points` must go");
  check_yaml_refused("true", "perhaps", "8: `optional` must be true or false");
  check_yaml_refused("true", "true\n    hints: [Ask: why]", "9: an item of `hints` must be text");
  check_yaml_refused("tally_block", "tally_all", "4: `function` is \"tally_all\", which tally.hpp");
  check_yaml_refused("Tally", "Tally\nceiling: fp16", "2: `ceiling` must be one of memory");
  check_yaml_refused("Tally", "Tally\ncharts: [pie]", "2: an item of `charts` must be one of");
  check_yaml_refused("Tally", "Tally\nneeds: mpi", "2: `needs` cannot be used in LADDER_LESSONS");
  check_yaml_refused("Tally", "Tally: fast", "1: the file is not YAML");
}

TEST_CASE_FIXTURE(OwnLesson, "an unbalanced marker names its file, and leaves no workspace") {
  write_file(tally / "solution/tally.cu", "// STEP 1: Tally.\n// STEP 2: Tune.\n");
  check_refuses({"check", "90", "--solution"}, "solution/tally.cu: line 2");
  check_refuses({"init", "another"}, "solution/tally.cu: line 2");
  CHECK_FALSE(exists(folder() / "another"));
}

TEST_CASE_FIXTURE(OwnLesson, "hidden cases are read strictly") {
  const std::filesystem::path file = tally / "solution/cases.yaml";
  for (const auto& [text, words] :
       {std::pair{"3: [[1]]", "`3` is not a step's number"},
        {"1: [77, 1031]", "an item of `1` must be a list of whole numbers"},
        {"1: [[]]", "an item of `1` must be a list of whole numbers"},
        {"1: [[1.5]]", "an item of `1` must be a whole number"},
        {"1: [[-1]]", "an item of `1` must be a whole number"},
        {"{1: [[1]], 1: [[2]]}", "`1` is set twice"}}) {
    write_file(file, text);
    check_refuses({"list"}, std::string("cases.yaml:1: ") + words);
  }
  write_file(file, "2: [[77, 010], [4294967297]]");
  setenv("LADDER_LESSONS", own.c_str(), 1);
  const Lesson lesson = load_lesson("90_tally");
  unsetenv("LADDER_LESSONS");
  CHECK(lesson.steps[0].hidden_cases.empty());
  CHECK(lesson.steps[1].hidden_cases ==
        std::vector<std::vector<std::int64_t>>{{77, 10}, {4294967297}});
  CHECK(lesson.optional_functions() == std::vector<std::string>{"tally_tuned"});
}

}  // namespace ladder
