#include "tools/classroom/store/store.hpp"

#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tools/classroom/registrar.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

/// One student's record, as downloads come in.
class Inbox {
 public:
  /// Returns the code that then stands, or else the status. Without `source`, none was found.
  std::string receive(const std::string& download, const std::string& source,
                      std::int64_t revision = 0) {
    Answer answer{.status = missing, .notes = {"Missing."}, .revision = revision};
    if (!source.empty()) answer = {.code = Code{source}, .sha256 = source, .revision = revision};
    admit({record_.student, {{"01_add", answer}}}, download, record_, store_);
    const Answer& held = record_.results.at("01_add").answer;
    return held.code ? read_file(store_.folder() / "submissions/al/add.cu") : held.status;
  }

 private:
  ScratchFolder scratch_;
  Store store_{scratch_.path(), {}};
  StudentRecord record_{make_student("al", "al", "folder")};
};

TEST_CASE_FIXTURE(Inbox, "A download that is graded again undoes no later one") {
  CHECK(receive("week1", "") == missing);
  CHECK(receive("late", "first") == "first");
  CHECK(receive("week1", "") == "first");
  CHECK(receive("later", "second") == "second");
  CHECK(receive("late", "first") == "second");
  CHECK(receive("latest", "first") == "first");  // The student went back to it.
  CHECK(receive("latest", "mended") == "mended");
  CHECK(receive("latest", "first") == "first");
}

TEST_CASE_FIXTURE(Inbox, "Numbered uploads keep their order, whichever download comes first") {
  CHECK(receive("late", "new", 20) == "new");
  CHECK(receive("week1", "old", 10) == "new");
  CHECK(receive("by hand", "mended") == "mended");
  CHECK(receive("all", "new", 20) == "mended");
}

/// Al has step 1 right, Bea is missing, Cy needs review and Dee is only in the gradebook.
class OldFolder : public Classroom {
 public:
  OldFolder() {
    fs::copy(LADDER_SOURCE_DIR "/tests/classroom/graded_by_0.2.0", folder() / "old",
             fs::copy_options::recursive);
    write(".", {{"course.yaml", course + "weights: {correctness: 2}\n"},
                {"export.csv", head + "Al,11,18.18\nBea,12,5\nCy,13,\nDee,14,\n"}});
  }

  const std::string course = "seed: marmalade on tuesdays\nlessons: {1: 20}\n";
  const std::string head = "Student,ID,Add (4)\nPoints Possible,,100\n";
};

TEST_CASE_FIXTURE(OldFolder, "A folder that 0.2.0 graded merges with every grade as it was") {
  const std::string record = read("old/records/11.json");
  output_of({"merge", "old", "--out", "new", "--gradebook", "export.csv"});
  for (const char* id : {"11", "12", "13"}) CHECK(grades("new")[id] == grades("old")[id]);
  CHECK(read("new/gradebook.csv") == read("export.csv"));
  CHECK(read("new/submissions/11/vector_add.cu") == read("old/submissions/11/vector_add.cu"));
  CHECK_SAYS(read("new/feedback/11.html"), "step 1, one block: passed");
  CHECK(read("old/records/11.json") == record);
}

TEST_CASE_FIXTURE(OldFolder, "A folder that 0.2.0 graded takes a latecomer and new weights" *
                                 doctest::skip(lacks_cpu_device())) {
  const std::map<std::string, Row> before = grades("old");
  write("late", {{"dee_14_104_notes.pdf", "%PDF"}});
  CHECK_SAYS(output_of(grading("late", "old", {"--gradebook", "export.csv"})),
             "another release on 1 answer");
  for (const char* id : {"11", "12", "13"}) CHECK(grades("old")[id] == before.at(id));
  CHECK_SAYS(read("old/replaced/1/run.json"), "\"terms\"");

  write(".", {{"course.yaml", course}});
  output_of(grading("", "old", {"--gradebook", "export.csv"}));
  CHECK(read("old/gradebook.csv") == head + "Al,11," +
                                         format_score(100 * points_of({1}) / points_of({1, 2, 3})) +
                                         "\nBea,12,5\nCy,13,\nDee,14,0\n");

  write("moodle", {{"Eve_11_assignsubmission_file/notes.txt", ""}});
  check_refuses(grading("moodle", "old"), "holds another class");
}

TEST_CASE_FIXTURE(OldFolder, "A mistyped key in a stored file is an error, and never a zero") {
  output_of({"merge", "old", "--out", "new"});
  const auto check_mistyped = [&](const std::string& file, const std::string& key) {
    const std::string whole = read(file);
    std::string damaged = whole;
    write(".", {{file, damaged.insert(damaged.find('"' + key + '"') + 1, "x")}});
    const ProcessResult run = ladder({"merge", fs::path(file).begin()->string(), "--out", "new"});
    CHECK(run.code == 2);
    CHECK_SAYS(run.output, file + ": `");
    CHECK_SAYS(run.output, key + "` is missing");
    write(".", {{file, whole}});
  };
  check_mistyped("old/records/11.json", "score");
  check_mistyped("old/run.json", "max_score");
  check_mistyped("new/records/11.json", "answer");
  check_mistyped("new/entered.json", "cells");
}

TEST_CASE("An anonymous download is graded, and no gradebook is filled in by guessing" *
          doctest::skip(lacks_cpu_device())) {
  const Classroom room;
  room.write(".", {{"class/anon_12345_900_notes.txt", "Ill."},
                   {"export.csv", "Student,ID,Add (4)\nAl,12345,\n"}});
  const ProcessResult run =
      room.ladder(Classroom::grading("class", "out", {"--gradebook", "export.csv"}));
  CHECK(run.code == 2);
  CHECK_SAYS(run.output, "gradebook has no anonymous ids");
  CHECK(room.grades("out").size() == 1);
  CHECK(room.grades("out")["anon_12345"]["score"] == "0");
  CHECK(!exists(room.folder() / "out/gradebook.csv"));
}

}  // namespace
}  // namespace ladder::classroom
