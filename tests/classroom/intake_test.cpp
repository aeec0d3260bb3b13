#include <doctest/doctest.h>
#include <sys/stat.h>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/classroom/store/record_json.hpp"

namespace ladder::classroom {
namespace {

TEST_CASE("Canvas: the newest upload counts, and names and ids are told apart") {
  auto answers = answers_among({{"müllerzoë_LATE_17_900_vector_add.cu", "old"},
                                {"müllerzoë_LATE_17_1000_vector_add-1.cu", "new"},
                                {"late_18_901_2024_01_notes.pdf", ""},
                                {"wu_19_text.html", "See my email."}});
  REQUIRE(answers.size() == 3);
  CHECK(answers["17"].student.name == "müllerzoë");
  CHECK(answers["17"].text == "new");
  CHECK(join(answers["17"].notes, " ") ==
        "Marked late. Duplicated: of 2 copies, the newest was graded.");
  CHECK(answers["18"].student.name == "late");
  CHECK(answers["18"].status == missing);
  CHECK(answers["19"].status == missing);
}

TEST_CASE("Canvas: an archive that the instructor unpacked is still its student's") {
  auto answers = answers_among({{"al_17_900_work.rar", ""}, {"al_17_900_work/vector_add.cu", "a"}});
  REQUIRE(answers.size() == 1);
  CHECK(answers["17"].text == "a");
  CHECK(answers_among({{"cs_2024_01_al/vector_add.cu", "a"}}).contains("cs_2024_01_al"));
}

TEST_CASE("Dates in the names of files are not Canvas's ids") {
  auto answers = answers_among(
      {{"al_2027_01_05_vector_add.cu", "al's"}, {"bea_2027_02_06_vector_add.cu", "bea's"}});
  CHECK(answers["al_2027_01_05_vector_add"].text == "al's");
  CHECK(answers["bea_2027_02_06_vector_add"].text == "bea's");
}

TEST_CASE("Moodle: folders with or without the last underscore, or none at all") {
  auto answers = answers_among({{"all/Ana_Maria Díaz_7_assignsubmission_file/vector_add.cu", "a"},
                                {"all/. Li_8_assignsubmission_file_/src/vector_add.cu", "b"},
                                {"all/Cy Roe_9_assignsubmission_file_vector_add.cu", "c"},
                                {"all/Cy Roe_9_assignsubmission_onlinetext_/onlinetext.html", ""}});
  REQUIRE(answers.size() == 3);
  CHECK(answers["7"].student.name == "Ana_Maria Díaz");
  CHECK(answers["7"].text == "a");
  CHECK(answers["8"].text == "b");
  CHECK(answers["9"].text == "c");
  CHECK(answers["9"].notes.empty());
}

TEST_CASE("Gradescope: each member of a group gets a row, and so does a lost folder") {
  auto answers = answers_among(
      {{"export/submission_5/vector_add.cu", "ours"}, {"export/submission_metadata.yml", R"(
submission_5:
  :submitters:
  - {":name": Al, ":sid": "007", ":email": al@example.edu}
  - {":name": Bea, ":sid": null, ":email": bea@example.edu}
submission_6:
  :submitters: [{":name": Cy, ":sid": 9}]
)"}});
  REQUIRE(answers.size() == 3);
  CHECK(answers["007"].text == "ours");
  CHECK(answers["bea@example.edu"].text == "ours");
  CHECK(answers["9"].status == needs_review);
}

TEST_CASE("A student cannot pose as the class's list") {
  auto answers = answers_among({{"al/vector_add.cu", "a"}, {"bea/submission_metadata.yml", "{"}});
  CHECK(answers["al"].text == "a");
  CHECK(answers["bea"].status == missing);
}

TEST_CASE("In a clone of the course, only the student's own copy counts") {
  auto answers =
      answers_among({{"idle/lessons/01_vector_add/vector_add.cu", starter_text()},
                     {"idle/lessons/05_pinned_memory/pinned_memory.cu", "// like add_from_host"},
                     {"idle/solutions/01_vector_add/vector_add.cu", "the solution"},
                     {"moved/lessons/01_vector_add/vector_add.cu", starter_text()},
                     {"moved/vector_add.cu", "mine"},
                     {"moved/vector_add.hpp", "never taken"},
                     {"moved/__MACOSX/vector_add.cu", "litter"}});
  CHECK(answers["idle"].text == starter_text());
  CHECK(answers["moved"].text == "mine");
}

TEST_CASE("The course's own code is never graded, and a student's `solutions` folder is") {
  const std::string own = "lessons/01_vector_add/vector_add.cu";
  auto answers = answers_among({{"idle/" + own, starter_text()},
                                {"idle/tests/toolchain/add.cu", "void add_one_block();"},
                                {"gone/solutions/01_vector_add/vector_add.cu", "the solution"},
                                {"tidy/vector_add.cu", starter_text()},
                                {"tidy/solutions/vector_add.cu", "mine"}});
  CHECK(answers["idle"].text == starter_text());
  CHECK(answers["idle"].notes.empty());
  CHECK(answers["gone"].status == needs_review);
  CHECK(answers["tidy"].text == "mine");
}

TEST_CASE("A clone's rivals and tools are not taken for an answer, though they name its steps") {
  const std::string lesson = "al/hw/lessons/01_vector_add/";
  auto answers = answers_among({{lesson + "lesson.yaml", ""},
                                {lesson + "vector_add.cu", starter_text()},
                                {lesson + "check/rivals.cu", "// beats add_one_block"},
                                {"al/hw/common/add.cu", "// beats add_one_block"},
                                {"bea/common/vector_add.cu", "mine"}});
  CHECK(answers["al"].text == starter_text());
  CHECK(answers["al"].notes.empty());
  CHECK(answers["bea"].text == "mine");
}

TEST_CASE("A starter is not graded in place of work that was refused") {
  auto answers = answers_among({{"al/vector_add.cu", starter_text()},
                                {"al/work.rar", ""},
                                {"bea/vector_add.cu", starter_text()},
                                {"bea/mine.cu", std::string((1 << 20) + 1, ' ')},
                                {"cy/vector_add.cu", "mine"},
                                {"cy/photos.7z", ""},
                                {"dee/work.tar.xz", ""}});
  for (const char* id : {"al", "bea", "dee"}) CHECK(answers[id].status == needs_review);
  CHECK(answers["cy"].text == "mine");
}

TEST_CASE("A misnamed file is found, and two that differ are left to a person") {
  auto answers = answers_among({{"al/hw1.CU.txt", "unrelated"},
                                {"al/Homework 1.cu", "void add_one_block();"},
                                {"bea/a/vector_add.cu", "one"},
                                {"bea/b/vector_add.cu", "two"},
                                {"cy/a/vector_add.cu", "same\n"},
                                {"cy/b/vector_add.cu", "same\r\n"}});
  CHECK(answers["al"].notes ==
        std::vector<std::string>{"Misnamed: Homework 1.cu was graded as vector_add.cu."});
  CHECK(answers["bea"].status == needs_review);
  CHECK_SAYS(answers["bea"].notes.at(0), "a/vector_add.cu, b/vector_add.cu");
  CHECK(answers["cy"].text == "same\n");
}

TEST_CASE("An answer that cannot be compiled as it was handed in is not a zero") {
  const std::string utf16("\xff\xfe/\0/\0", 6);
  auto answers = answers_among({{"wide/vector_add.cu", utf16},
                                {"misnamed/hw1.cu", utf16},
                                {"misnamed/vector_add.cu", starter_text()},
                                {"colab/hw1.ipynb", R"({"source": ["void add_one_block() {"]})"},
                                {"typed/onlinetext.html", "<p>void add_from_host() {</p>"},
                                {"wordy/vector_add.cu", "mine"},
                                {"wordy/notes.txt", "add_one_block was easy"},
                                {"wordy/log.txt", std::string((1 << 20) + 1, ' ')}});
  for (const char* id : {"wide", "misnamed", "colab", "typed"})
    CHECK(answers[id].status == needs_review);
  CHECK_SAYS(answers["wide"].notes.at(0), "UTF-16");
  CHECK_SAYS(answers["colab"].notes.at(0), "its functions are in hw1.ipynb");
  CHECK(answers["wordy"].text == "mine");
  CHECK(answers["wordy"].notes.empty());
}

TEST_CASE("A student's own headers come along, and a copy of the course's does not") {
  const std::string usual =
      "#include \"vector_add.hpp\"\n#include \"common/cuda/check.hpp\"\n// #include \"old.h\"\n";
  const std::string contract = read_file(LADDER_SOURCE_DIR "/lessons/01_vector_add/vector_add.hpp");
  auto answers = answers_among({{"al/hw/vector_add.cu", usual + "# include \"inc/mine.cuh\"\r\n"},
                                {"al/hw/inc/mine.cuh", "#include \"../../all.h\"\n"},
                                {"al/all.h", "#include \"hw/inc/mine.cuh\"\n"},
                                {"bea/vector_add.cu", usual},
                                {"bea/vector_add.hpp", contract},
                                {"bea/old.h", ""},
                                {"cy/vector_add.cu", usual},
                                {"cy/vector_add.hpp", contract + "int helper();\n"}});
  const Files files = answers["al"].code.value().files_for("01_vector_add");
  CHECK(files.at("01_vector_add/src/vector_add.cu") == answers["al"].text);
  CHECK_SAYS(files.at("01_vector_add/src/inc/mine.cuh"), "all.h");
  CHECK_SAYS(files.at("01_vector_add/all.h"), "mine.cuh");
  CHECK(answers["bea"].code.value().headers.empty());
  CHECK_SAYS(answers["cy"].code.value().headers.at("vector_add.hpp"), "helper");
  CHECK(answers["cy"].sha256 != answers["bea"].sha256);
}

TEST_CASE("A header is found where Canvas has put it, or else the answer waits for a person") {
  const std::string source = "#include \"inc/mine.cuh\"\n";
  auto answers = answers_among({{"al_1_10_vector_add.cu", source},
                                {"al_1_11_mine.cuh", "old"},
                                {"al_1_12_mine-1.cuh", "new"}});
  CHECK(answers["1"].code.value().headers == Files{{"inc/mine.cuh", "new"}});

  answers = answers_among({{"two/vector_add.cu", source},
                           {"two/a/mine.cuh", "one"},
                           {"two/b/mine.cuh", "other"},
                           {"wide/vector_add.cu", source},
                           {"wide/inc/mine.cuh", std::string("/\0/\0", 4)},
                           {"odd/vector_add.cu", "#include \"vector_add.cu/mine.cuh\"\n"},
                           {"odd/mine.cuh", ""},
                           {"split/vector_add.cu", "#include \"kernels.cu\"\n"},
                           {"split/kernels.cu", "void add_one_block();"}});
  for (const char* id : {"two", "odd"}) CHECK(answers[id].status == needs_review);
  CHECK_SAYS(answers["wide"].notes.at(0), "inc/mine.cuh, which must be saved as UTF-8");
  CHECK(answers["split"].code.value().headers.contains("kernels.cu"));
  CHECK(answers["split"].notes.empty());
}

TEST_CASE("Canvas: an anonymous id is never taken for a user's") {
  auto answers = answers_among({{"anon_Ab3xZ_900_vector_add.cu", "a"},
                                {"LATE_anon_qRs7t_901_vector_add-1.cu", "b"},
                                {"anon_12345_902_vector_add.cu", "c"},
                                {"anon_Zz9Zz_text.html", "<p>Ill.</p>"}});
  REQUIRE(answers.size() == 4);
  CHECK(answers["anon_Ab3xZ"].text == "a");
  CHECK(answers["anon_qRs7t"].notes == std::vector<std::string>{"Marked late."});
  CHECK(answers["anon_12345"].student.system == anonymous_canvas);
}

TEST_CASE("Moodle: the team of those in no group has no id") {
  auto answers = answers_among({{"Default group_assignsubmission_file/vector_add.cu", "a"}});
  CHECK(answers[moodle_default_group].student.name == "Default group");
}

TEST_CASE("Moodle: a team and a participant with one id are never taken for one student") {
  CHECK_REFUSED(answers_among({{"Red_9_assignsubmission_file/vector_add.cu", "a"},
                               {"Cy Roe_9_assignsubmission_file/notes.txt", "b"}}),
                "both Cy Roe and Red under the id 9");
}

TEST_CASE("Each lesson of an assignment gets its own file") {
  const ScratchFolder download;
  write_file(download.path() / "al/vector_add.cu",
             "// next: " + the_course().lesson("3").steps[0].function);
  const Download taken = take_in(download.path(), Holds::a_class, the_course(),
                                 {first_lesson(), the_course().lesson("3")});
  CHECK(taken.arrivals.at(0).answers.at("01_vector_add").file == "vector_add.cu");
  CHECK(taken.arrivals.at(0).answers.at("03_naive_gemm").status == missing);
}

TEST_CASE("Gradescope: a list with a mistyped key is refused") {
  CHECK_REFUSED(answers_among({{"submission_5/vector_add.cu", "a"},
                               {"submission_metadata.yml", "submission_5:\n  :submiters: []\n"}}),
                "submission_5 has no `:submitters`");
}

TEST_CASE("Links, pipes and huge files in a folder are refused, and are not a zero") {
  const Classroom room;
  room.write("class", {{"al/vector_add.cu", "a"},
                       {"huge/vector_add.cu", std::string((1 << 20) + 1, ' ')},
                       {"link/x", ""},
                       {"pipe/x", ""}});
  const std::filesystem::path download = room.folder() / "class";
  create_symlink(download / "al/vector_add.cu", download / "link/vector_add.cu");
  REQUIRE(mkfifo((download / "pipe/vector_add.cu").c_str(), 0600) == 0);

  auto answers = answers_in(download);
  CHECK(answers["al"].text == "a");
  for (const char* id : {"huge", "link", "pipe"}) CHECK(answers[id].status == needs_review);
  CHECK_SAYS(answers["huge"].notes.at(0), "larger than the limit of 1 MiB");
}

TEST_CASE("Any name gives a key that is safe as a file's name, and no two share one") {
  const std::vector<std::string> ids = {
      "..", "a/b", "a\\b", "a\nb", "a b", "\xff", std::string(300, 'x')};
  std::map<std::string, int> uses;
  for (const std::string& id : ids) {
    const Student student = make_student(id, id, "folder");
    CHECK(student.key.find_first_of("./\\\n\xff") == std::string::npos);
    CHECK(student_from(Json::parse(student_json(student).line()).value()) == student);
    CHECK(++uses[student.key] == 1);
  }
}

}  // namespace
}  // namespace ladder::classroom
