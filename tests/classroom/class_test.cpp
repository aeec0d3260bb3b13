#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/classroom/classroom.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/classroom/intake/archive.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

struct Pupil {
  std::string name;
  std::string file;
  std::string text;
  std::string status;
  double score;
  std::string reason;
};

/// Their ids count from 1.
std::vector<Pupil> mixed_class() {
  return {{"Zoë Díaz, Jr", "vector_add.cu", solution_with({}), "passed", points_of({1, 2, 3}), ""},
          {"Typo", "homework.cu", solution_with({"", "nonsense;"}), "failed", points_of({1, 3}),
           "Step 2: compile"},
          {"Unlucky", "vector_add.cu",
           solution_with({"abort();", "", "for (;;) sleep(1);"}, "#include <unistd.h>\n"), "failed",
           points_of({2}), "Step 3: hang"},
          {"Idle", "vector_add.cu", starter_text(), "not-started", 0, "not started"},
          {"Forgetful", "report.pdf", "%PDF", "missing", 0, "Missing"}};
}

/// The mixed class, graded from folders that are named for the pupils' ids. It is run only once.
const Classroom& graded_mixed_class() {
  static const Classroom room;
  if (exists(room.folder() / "out")) return room;
  int id = 0;
  for (const Pupil& pupil : mixed_class())
    room.write(fmt::format("class/{}", ++id), {{pupil.file, pupil.text}});
  room.output_of(Classroom::grading("class", "out"));
  return room;
}

void check_mixed_grades(const Classroom& room) {
  auto grades = room.grades("out");
  int id = 0;
  for (const Pupil& pupil : mixed_class()) {
    Row& row = grades[std::to_string(++id)];
    CHECK_MESSAGE(row["status"] == pupil.status, row["reason"]);
    CHECK(row["score"] == format_score(pupil.score));
    CHECK(row["max_score"] == format_score(points_of({1, 2, 3})));
    CHECK_SAYS(row["reason"], pupil.reason);
  }
}

/// Grades the mixed class from a download with `files`, where `pattern` makes each pupil's path of
/// their name, id and file. A build without libarchive takes it unpacked. The runs of the
/// same files are at hand, so they need no repeating.
void check_mixed_class(const Classroom& room, const std::string& pattern, Files files,
                       const std::vector<std::string>& options) {
  int id = 0;
  for (const Pupil& pupil : mixed_class())
    files[fmt::format(fmt::runtime(pattern), pupil.name, ++id, pupil.file)] = pupil.text;
  room.write("class", files);
  if (LADDER_HAVE_ARCHIVES) room.write(".", {{"class.zip", zip_of(room.folder() / "class")}});
  fs::copy(graded_mixed_class().folder() / "out", room.folder() / "out",
           fs::copy_options::recursive);
  CHECK_SAYS(room.output_of(
                 Classroom::grading(LADDER_HAVE_ARCHIVES ? "class.zip" : "class", "out", options)),
             "4 graded already, and 0 to go");
  check_mixed_grades(room);
}

/// A gradebook's cell for a pupil, in a column that is worth 100.
std::string percent_for(int id) {
  return format_score(100 * mixed_class().at(id - 1).score / points_of({1, 2, 3}));
}

TEST_CASE("A mixed class from Canvas" * doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  const std::string head = "Student,ID,Add (4)\r\nPoints Possible,,100\r\n";
  room.write(".", {{"export.csv", head + "\"Díaz, Zoë\",1,\r\nTypo,2,\r\nAbsent,6,\r\n"}});
  check_mixed_class(room, "{0}_{1}_90{1}_{2}", {}, {"--gradebook", "export.csv"});
  CHECK(room.read("out/gradebook.csv") ==
        head + fmt::format("\"Díaz, Zoë\",1,100\r\nTypo,2,{}\r\nAbsent,6,\r\n", percent_for(2)));
  CHECK(room.grades("out")["1"]["student"] == "Díaz, Zoë");
  CHECK(room.grades("out")["6"]["status"] == missing);
}

TEST_CASE("A mixed class from Moodle" * doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  const std::string head = "Identifier,Full name,Grade,Maximum Grade\nParticipant 3,Unlucky,";
  room.write(".", {{"export.csv", head + ",100.00\n"}});
  check_mixed_class(room, "{0}_{1}_assignsubmission_file/{2}", {}, {"--gradebook", "export.csv"});
  CHECK(room.read("out/gradebook.csv") == head + percent_for(3) + ",100.00\n");
  CHECK(room.grades("out")["1"]["student"] == "Zoë Díaz, Jr");
}

TEST_CASE("A mixed class from Gradescope" * doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  std::string list;
  int id = 0;
  for (const Pupil& pupil : mixed_class()) {
    list += fmt::format(
        "submission_{0}:\n  :submitters:\n  - :name: {1}\n    :sid: '{0}'\n    :email: '{0}'\n",
        ++id, pupil.name);
  }
  check_mixed_class(room, "assignment_8_export/submission_{1}/{2}",
                    {{"assignment_8_export/submission_metadata.yml", list}}, {});
  CHECK(room.grades("out")["1"]["student"] == "Zoë Díaz, Jr");
}

TEST_CASE("A mixed class in folders, and an appeal" * doctest::skip(lacks_cpu_device())) {
  const Classroom& room = graded_mixed_class();
  check_mixed_grades(room);
  Row row = room.grades("out")["2"];
  CHECK_SAYS(room.read("out/feedback/2.html"), "--seed " + row["seed"]);
  CHECK_OMITS(room.read("out/feedback/2.html"), "marmalade");
  CHECK_SAYS(
      run_process({.arguments = {"sha256sum", room.folder() / "out/submissions/2/vector_add.cu"}})
          .output,
      row["sha256"] + " ");

  room.ladder({"check", "1", "--file", "out/submissions/2/vector_add.cu", "--seed", row["seed"],
               "--device", "cpu", "--json", "report.json", "--junit", "report.xml"});
  CHECK(format_score(room.report()["lessons"].items().at(0)["score"].number()) == row["score"]);
  CHECK_SAYS(room.read("report.xml"), "tests=\"3\" failures=\"1\" errors=\"0\"");
}

TEST_CASE("A killed run resumes, and only what changed is graded again" *
          doctest::skip(lacks_cpu_device())) {
  Classroom room;
  room.environment["TMPDIR"] = room.folder().parent_path();  // A killed run cannot tidy up.
  room.write("class",
             {{"al/vector_add.cu", solution_with({})}, {"bea/vector_add.cu", starter_text()}});
  const std::vector<std::string> arguments = Classroom::grading("class", "out", {"--jobs", "1"});
  Command doomed = room.command(arguments);
  doomed.poll = [&] { return !exists(room.folder() / "out/records/al.json"); };
  REQUIRE(run_process(doomed).ending == Ending::stopped);

  const ProcessResult resumed = room.ladder(arguments);
  CHECK_SAYS(resumed.output, "1 graded already, and 1 to go");
  CHECK_OMITS(resumed.output, "] al:");
  CHECK(room.grades("out")["al"]["status"] == "passed");
  CHECK(room.grades("out")["bea"]["status"] == "not-started");
  CHECK(!exists(room.folder() / "out/replaced"));

  room.write(
      ".", {{"class/bea/vector_add.cu", solution_with({})}, {"out/grades.csv", "edited by hand"}});
  CHECK_SAYS(room.ladder(arguments).output, "are kept in out/replaced/1");
  CHECK(room.grades("out")["bea"]["status"] == "passed");
  CHECK(room.read("out/replaced/1/grades.csv") == "edited by hand");
  CHECK(room.result_in("out/replaced/1", "bea").score.status == "not-started");

  room.check_refuses(Classroom::grading("class", "out", {"--seed", "5"}),
                     "another course file or seed");
  room.write("other", {{"cy/vector_add.cu", ""}});
  room.check_refuses(Classroom::grading({"3"}, "class", "out", {}),
                     "another lesson, 01 Vector add");
  room.check_refuses(
      {"grade", "class", "--lesson", "1", "--out", "out", "--device", "cpu", "--already-sandboxed"},
      "--course must name again");
  room.check_refuses(Classroom::grading("class", "other"), "already holds other files");
  room.check_refuses(Classroom::grading("class", "class/out"), "among the submissions");
}

/// Does what `sbatch --array=0-1` would.
void grade_in_two_shards(const Classroom& room) {
  for (const char* task : {"0", "1"}) {
    Command shard = room.command(Classroom::grading("class", ""));
    shard.environment = {{"LADDER", shard.arguments[0]},
                         {"SLURM_ARRAY_TASK_ID", task},
                         {"SLURM_ARRAY_TASK_MIN", "0"},
                         {"SLURM_ARRAY_TASK_COUNT", "2"}};
    shard.arguments[0] = LADDER_SOURCE_DIR "/scripts/grade-shard";
    shard.arguments[1] = "parts";
    const ProcessResult run = run_process(shard);
    REQUIRE_MESSAGE(run.succeeded(), run.output);
  }
}

TEST_CASE("Slurm's shards merge, and one that is lost is not a zero" *
          doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  room.write(
      "class",
      {{"al/vector_add.cu", solution_with({})}, {"bea/notes.txt", ""}, {"cy/notes.txt", ""}});
  grade_in_two_shards(room);
  const int als_number = shard_of(make_student("al", "al", "folder"), 2);
  const std::string als_shard = fmt::format("parts/shard-{}", als_number);
  const std::string other_shard = fmt::format("parts/shard-{}", 3 - als_number);
  CHECK(room.grades(als_shard).size() + room.grades(other_shard).size() == 3);

  CHECK(room.ladder({"merge", other_shard, "--out", "all"}).code == 2);
  CHECK(room.grades("all")["al"]["status"] == not_graded);
  CHECK(room.grades("all")["al"]["score"].empty());

  CHECK(room.ladder({"merge", als_shard, other_shard, "--out", "all"}).succeeded());
  CHECK(room.grades("all").size() == 3);
  CHECK(room.grades("all")["al"] == room.grades(als_shard)["al"]);
  CHECK(room.read("all/submissions/al/vector_add.cu") == solution_with({}));

  room.ladder(Classroom::grading("class", "odd",
                                 {"--shard", fmt::format("{}/2", 3 - als_number), "--seed", "5"}));
  room.check_refuses({"merge", als_shard, "odd", "--out", "mixed"}, "another course file or seed");
}

TEST_CASE("A late arrival leaves no stale grade in another shard" *
          doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  room.write("class", {{"bea/notes.txt", ""}, {"cy/notes.txt", ""}});
  grade_in_two_shards(room);
  room.write("class", {{"al/notes.txt", ""}, {"bea/work.rar", ""}});
  grade_in_two_shards(room);

  CHECK(room.ladder({"merge", "parts/shard-1", "parts/shard-2", "--out", "all"}).succeeded());
  CHECK(room.grades("all")["bea"]["status"] == needs_review);
}

TEST_CASE("What check tells a student with a header or a main of their own, grade gives" *
          doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  const std::string source =
      solution_with({"if (is_empty(n)) return;"}, "#include \"../mine.cuh\"\n");
  room.write("class", {{"al/hw/vector_add.cu", source + "int main() {}\n"},
                       {"al/mine.cuh", "inline bool is_empty(int n) { return n == 0; }\n"}});
  CHECK_SAYS(
      room.output_of({"check", "1", "--file", "class/al/hw/vector_add.cu", "--device", "cpu"}),
      "Your `main` was left out");
  // The submissions may also follow the lesson.
  room.output_of(Classroom::grading({"1", "class"}, "", "out", {}));
  CHECK(room.grades("out")["al"]["status"] == "passed");
  CHECK(room.grades("out")["al"]["score"] == format_score(points_of({1, 2, 3})));
  CHECK_SAYS(room.read("out/feedback/al.html"), "--file 01_vector_add/src/vector_add.cu");
  CHECK_SAYS(room.read("out/submissions/al/01_vector_add/mine.cuh"), "is_empty");
}

TEST_CASE("Where AppArmor blocks bubblewrap, the remedy keeps the isolation") {
  Classroom room;
  room.write("class", {{"al/vector_add.cu", ""}});
  room.fake_program("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
  const ProcessResult run = room.ladder({"grade", "class", "--lesson", "1", "--out", "out"});
  CHECK(run.code == 2);
  CHECK_SAYS(run.output, "my work/bin/bwrap\" flags=(unconfined) { userns, }' | sudo tee");
  CHECK_OMITS(run.output, "--already-sandboxed");
}

TEST_CASE_FIXTURE(Classroom, "An error that no step needs gets the verdict that check gives" *
                                 doctest::skip(lacks_cpu_device())) {
  write("class/typo", {{"vector_add.cu", solution_with({}, "#include <algorthm>\n")}});
  CHECK(ladder({"check", "--file", "class/typo/vector_add.cu", "--json", "report.json"}).code == 1);
  const Json checked = report()["lessons"].items().at(0);
  output_of(grading("class", "out"));
  Row row = grades("out")["typo"];
  CHECK(row["status"] == checked["status"].text());
  CHECK(row["score"] == format_score(checked["score"].number()));
  CHECK_SAYS(read("out/class.html"), "To look at");
  CHECK_SAYS(read("out/class.html"), "(typo) loses no points in 01_vector_add");
}

TEST_CASE_FIXTURE(Classroom, "What no answer needs is found in the student's own header too" *
                                 doctest::skip(lacks_cpu_device())) {
  write(
      "class/sly",
      {{"vector_add.cu", solution_with({"peek();"}, "#include \"own.hpp\"\n")},
       {"own.hpp", "#include <cstdlib>\ninline void peek() { if (getenv(\"SEED\")) abort(); }\n"}});
  output_of(grading("class", "out"));
  Row row = grades("out")["sly"];
  CHECK(row["status"] == needs_review);
  CHECK_SAYS(row["reason"], "the environment (getenv)");
}

TEST_CASE("A fault of the machine gives no score" * doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  room.write("class", {{"al/vector_add.cu", solution_with({})}});
  room.write(".", {{"course.yaml", "limits: {memory_mib: 2}"}});
  const ProcessResult starved = room.ladder(Classroom::grading("class", "starved"));
  CHECK(starved.code == 2);
  CHECK_SAYS(starved.output, "nobody was graded");
  CHECK_SAYS(starved.output, "raise the course file's limits");
  CHECK(!fs::exists(room.folder() / "starved/grades.csv"));
}

}  // namespace
}  // namespace ladder::classroom
