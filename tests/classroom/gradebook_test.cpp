#include "tools/classroom/reports/gradebook.hpp"

#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::classroom {
namespace {

Result row_for(const std::string& id, const std::string& system, std::optional<double> score) {
  return {.student = make_student("Someone", id, system), .score = score, .max_score = 8};
}

Gradebook gradebook_of(const std::string& text, const std::string& column = "") {
  const ScratchFolder scratch;
  write_file(scratch.path() / "export.csv", text);
  return {scratch.path() / "export.csv", column};
}

std::string filled(const std::string& text, const std::vector<Result>& results,
                   const std::string& column = "") {
  Gradebook gradebook = gradebook_of(text, column);
  gradebook.fill_in(results);
  return gradebook.text();
}

TEST_CASE("Canvas: a name is taken from the gradebook only if that is UTF-8") {
  std::vector<Result> results = {row_for("1", "canvas", 8), row_for("2", "canvas", 8)};
  gradebook_of("Student,ID,Add (2)\nZoë,1,\nZo\xeb,2,\n").complete(results, {});
  CHECK(results.at(0).student.name == "Zoë");
  CHECK(results.at(1).student.name == "Someone");
}

TEST_CASE("Canvas: only the assignment's cells change, scaled to its points") {
  const std::string head =
      "Student,ID,SIS Login ID,Quiz (1),\"Add, fast (2)\",Total\n,,,,Manual Posting,\n    Points "
      "Possible,,,5.00,20.00,(read only)\n";
  Gradebook gradebook = gradebook_of(head +
                                         "\"Díaz, "
                                         "Ana\",17,ana,4.00,,80\nExcused,18,ex,,EX,\nUnlucky,19,u,,"
                                         "3,\nAgain,20,a,,1,\nAbsent,21,b,,,\n",
                                     "add, fast");
  const std::vector<std::string> notices =
      gradebook.fill_in({row_for("17", "canvas", 3), row_for("18", "canvas", 8),
                         row_for("19", "canvas", std::nullopt), row_for("20", "canvas", 8),
                         row_for("99", "canvas", 8)});
  CHECK(gradebook.text() == head +
                                "\"Díaz, "
                                "Ana\",17,ana,4.00,7.5,80\nExcused,18,ex,,EX,\nUnlucky,19,u,,3,"
                                "\nAgain,20,a,,20,\nAbsent,21,b,,,\n");
  REQUIRE(notices.size() == 2);
  CHECK_SAYS(notices[0], "(20) had 1 in the gradebook, and now has 20");
  CHECK_SAYS(notices[1], "(99) has no row");
}

TEST_CASE("A byte-order mark, semicolons, CRLF and decimal commas are read, and kept") {
  const std::string head = "\xEF\xBB\xBFStudent;ID;Add (2)\r\nPoints Possible;;20,00\r\n";
  CHECK(filled(head + "Díaz, Ana;17;\r\n", {row_for("17", "canvas", 3)}) ==
        head + "Díaz, Ana;17;7,5\r\n");
  CHECK(filled("Student,ID,Add (2)\nAna,17", {row_for("17", "canvas", 3)}) ==
        "Student,ID,Add (2)\nAna,17,3");
}

TEST_CASE("Canvas: columns may be moved, and scores are never left unscaled in silence") {
  const std::vector<Result> results = {row_for("ana", "folder", 3)};
  const std::string head = "Add (2),Student,ID,SIS Login ID\n20,,,\n";
  CHECK(filled(head + ",Ana,17,ana\n", results) == head + "7.5,Ana,17,ana\n");
  CHECK_SAYS(gradebook_of("Student,ID,Add (2)\nAna,17,\n").fill_in(results).at(0), "not scaled");
}

TEST_CASE("Moodle: in English, and in another language with the column named") {
  const std::string english =
      "Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Feedback comments\"\n";
  CHECK(filled(english + "\"Participant 7\",Bo,,100.00,\"Two\n\"\"lines\"\"\"\n",
               {row_for("7", "moodle", 3)}) ==
        english + "\"Participant 7\",Bo,37.5,100.00,\"Two\n\"\"lines\"\"\"\n");
  const std::string german = "ID,Name,Bewertung,Bestwertung\nTeilnehmer/in7,Bo,";
  CHECK(filled(german + ",\"100,00\"\n", {row_for("7", "moodle", 3)}, "Bewertung") ==
        german + "\"37,5\",\"100,00\"\n");
  CHECK_REFUSED(gradebook_of(german + ",\"100,00\"\n"), "--column");
}

TEST_CASE("Other systems' students match by a login or an id that only one row has") {
  const std::string head = "Student,ID,SIS User ID,SIS Login ID,Add (2)\n";
  CHECK(filled(head + "A,1,2,al,\nB,2,3,bea,\n",
               {row_for("AL", "folder", 5), row_for("2", "gradescope", 6)}) ==
        head + "A,1,2,al,5\nB,2,3,bea,\n");
  // Two students who claim one row both go unentered, and Moodle's ids are not Canvas's.
  CHECK(filled(head + "A,1,2,al,\n", {row_for("al", "folder", 5), row_for("2", "folder", 6)}) ==
        head + "A,1,2,al,\n");
  CHECK_THROWS(
      gradebook_of(head + "A,1,2,al,\n").require_some_of({make_student("A", "1", "moodle")}));
}

TEST_CASE("A gradebook that could be misread is refused with the cause") {
  CHECK_REFUSED(gradebook_of("Student,ID,A (1),B (2)\nAl,1,,\n"), "\"A (1)\", \"B (2)\"");
  CHECK_REFUSED(gradebook_of("Student,ID,A (1)\n\"Al,1,\n"), "never closed");
  CHECK_REFUSED(gradebook_of("Student,ID,A (1)\nPoints Possible,,\"1,000\"\nAl,1,\n"), "\"1,000\"");
  CHECK_REFUSED(gradebook_of(std::string("\xFF\xFES\0t\0", 6)), "UTF-8");
  CHECK_REFUSED(gradebook_of(""), "neither");
}

}  // namespace
}  // namespace ladder::classroom
