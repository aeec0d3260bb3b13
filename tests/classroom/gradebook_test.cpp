#include "tools/classroom/gradebook/gradebook.hpp"

#include <doctest/doctest.h>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"
#include "tools/classroom/gradebook/entry.hpp"
#include "tools/classroom/gradebook/seating.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::classroom {
namespace {

/// A name that is empty agrees with any.
Standing row_for(const std::string& id, const std::string& system, std::optional<double> score,
                 const std::string& name = "") {
  return scored(make_student(name, id, system), score);
}

Gradebook gradebook_of(const std::string& text, const std::string& column = "",
                       const std::vector<std::string>& download_names = {}) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "export.csv", text);
  return {scratch.path() / "export.csv", column, "", download_names};
}

struct Filled : Seating {
  std::string text{};

  std::string said() const { return join(notices, "\n"); }
};

Filled fill(Gradebook gradebook, const std::vector<Standing>& submissions) {
  Filled result{seat(submissions, gradebook, small_assignment())};
  Ledger ledger;
  for (const std::string& notice : enter_grades(result.standings, gradebook, ledger, {"export"}))
    result.notices.push_back(notice);
  result.text = gradebook.text();
  return result;
}

std::string filled(const std::string& text, const std::vector<Standing>& submissions,
                   const std::string& column = "") {
  return fill(gradebook_of(text, column), submissions).text;
}

TEST_CASE("Canvas: a name is taken from the gradebook only if that is UTF-8") {
  const Filled result = fill(gradebook_of("Student,ID,Add (2)\nZoë,1,\nZo\xeb,2,\n"),
                             {row_for("1", "canvas", 8, "zoë"), row_for("2", "canvas", 8, "zoë")});
  CHECK(result.standings.at(0).student.name == "Zoë");
  CHECK(result.standings.at(1).student.name == "zoë");
  CHECK_OMITS(result.said(), "has the id of");
}

TEST_CASE("Canvas: only the assignment's empty cells change, scaled to its points") {
  const std::string head =
      "Student,ID,SIS Login ID,Quiz (1),\"Add, fast (2)\",Total\n,,,,Manual Posting,\n    Points "
      "Possible,,,5.00,20.00,(read only)\n\"Díaz, Ana\",17,ana,4.00,";
  const std::string rest =
      ",80\nExcused,18,ex,,EX,\nUnlucky,19,u,,3,\nCopied,20,a,,0,\nAbsent,21,b,,,\n";
  const Filled result = fill(gradebook_of(head + rest, "add, fast"),
                             {row_for("17", "canvas", 3), row_for("18", "canvas", 8),
                              row_for("19", "canvas", std::nullopt), row_for("20", "canvas", 8),
                              row_for("99", "canvas", 8)});
  CHECK(result.text == head + "7.5" + rest);
  CHECK_SAYS(result.said(), "Copied (20) keeps your 0 in the gradebook, in place of 20");
  CHECK_SAYS(result.said(), "(99) has no row");
  CHECK_FALSE(result.has_doubts);
}

TEST_CASE("Canvas: split names, and ids that a spreadsheet made decimal") {
  const std::string head =
      "LastName,FirstName,ID,SIS User ID,Add (2)\n    Points Possible,,,,16.0\n";
  const Filled result =
      fill(gradebook_of(head + "Díaz,Ana,101.0,7.0,\nRoe,Cy,102.0,8.0,\n"),
           {row_for("101", "canvas", 4, "díazana"), row_for("8", "gradescope", 8, "Cy Roe")});
  CHECK(result.text == head + "Díaz,Ana,101.0,7.0,8\nRoe,Cy,102.0,8.0,16\n");
  CHECK(result.standings.at(0).student.name == "Díaz, Ana");
  CHECK(result.notices.empty());
  CHECK_REFUSED(gradebook_of(head + "Díaz,Ana,1.01E+16,,\n"), "\"1.01E+16\", which a spreadsheet");
}

TEST_CASE("Canvas: a group's other members are not told that they handed in nothing") {
  const std::string head = "Student,ID,Add (2)\nPoints Possible,,8\n";
  Gradebook gradebook = gradebook_of(head + "Al,1,\nBea,2,\nCy,3,\n");
  const std::vector<Standing> submissions = {row_for("1", "canvas", 6, "redteam")};
  Filled result = fill(gradebook, submissions);
  CHECK(result.text == head + "Al,1,6\nBea,2,\nCy,3,\n");
  CHECK_SAYS(result.said(), "redteam (1) has the id of Al");
  CHECK(result.standings.at(1).status() == needs_review);
  CHECK_SAYS(result.standings.at(1).reasons(), "a group's");

  const ScratchFolder scratch;
  write_file(scratch.path() / "groups.csv",
             "name,canvas_user_id,group_name\nAl,1,Red team\nBea,2.0,Red team\nCy,3,Blue\n");
  gradebook.read_groups(scratch.path() / "groups.csv");
  result = fill(gradebook, submissions);
  CHECK(result.text == head + "Al,1,6\nBea,2,6\nCy,3,\n");
  CHECK(result.standings.at(2).status() == missing);
  CHECK(result.notices.empty());
}

TEST_CASE("Moodle: a team is found by its group, though its id is a participant's") {
  const auto worksheet = [](const std::string& head, const std::string& a, const std::string& b) {
    return head + "P7,Ana,Done,R&D_1," + a + ",8\nP8,Bo,Done,R&D_1," + a +
           ",8\nP9,Cy,Done,Группа 2," + b + ",8\nP10,Dee,None,Команда 2,,8\n";
  };
  const std::vector<Standing> teams = {row_for("9", "moodle", 6, "Ramp;D 1"),
                                       row_for("7", "moodle", 2, "Группа 2")};
  const std::string english = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n";
  CHECK(filled(worksheet(english, "", ""), teams) == worksheet(english, "6", "2"));
  const std::string german = "ID,Name,Status,Gruppe,Bewertung,Bestwertung\n";
  CHECK(fill(gradebook_of(worksheet(german, "", ""), "Bewertung", {"Группа 2"}), teams).text ==
        worksheet(german, "6", "2"));

  // Before Moodle 4.1, a folder had the group's name and the member's id.
  CHECK(filled(worksheet(english, "", ""), {row_for("9", "moodle", 2, "Группа 2-Cy")}) ==
        worksheet(english, "", "2"));
  const Filled unknown =
      fill(gradebook_of(worksheet(english, "", "")), {row_for("8", "moodle", 6, "Team Bo")});
  CHECK(unknown.text == worksheet(english, "", ""));
  CHECK(unknown.has_doubts);
}

TEST_CASE("An id that comes with another's name is never entered in silence") {
  const std::string worksheet =
      "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 7,Ana Díaz,,";
  const Filled team = fill(gradebook_of(worksheet + ",8\n"), {row_for("7", "moodle", 6, "Team A")});
  CHECK(team.text == worksheet + ",8\n");
  CHECK(team.has_doubts);
  CHECK_SAYS(team.said(), "Team A (7) has the id of Ana Díaz");
  CHECK(team.standings.at(0).student.id != team.standings.at(1).student.id);
  for (const char* name : {"Díaz Ana", "Ana Di\u0301az", "Ana M. Díaz", "Participant"})
    CHECK_MESSAGE(
        filled(worksheet + ",8\n", {row_for("7", "moodle", 6, name)}) == worksheet + "6,8\n", name);

  const std::string canvas =
      "Student,ID,SIS User ID,SIS Login ID,Add (2)\n\"Roe, Cy\",1,55,cy@example.edu,";
  const auto from_gradescope = [&](const std::string& address) {
    return fill(gradebook_of(canvas),
                {scored(make_student("Bea Poe", "55", "gradescope", address), 6)});
  };
  CHECK(from_gradescope("bea@example.edu").text == canvas);
  CHECK(from_gradescope("cy@example.edu").text == canvas + "6");
  CHECK_SAYS(from_gradescope("cy@example.edu").said(), "has the id of Roe, Cy");
}

TEST_CASE("Moodle: lateness is noted in any language, and an extension is none") {
  const auto reasons_at = [](const std::string& status) {
    return fill(gradebook_of("ID,Name,Stand,Note,Max\nP7,Bo,\"" + status + "\",,8\n", "Note"),
                {row_for("7", "moodle", 6)})
        .standings.at(0)
        .reasons();
  };
  CHECK(reasons_at("Submitted for grading - 2 days 3 hours late - Graded") ==
        "Marked late (2 days 3 hours late).");
  CHECK(reasons_at("Zur Bewertung abgegeben - 5 Minuten später") ==
        "Marked late (5 Minuten später).");
  CHECK(reasons_at("Submitted for grading - Extension granted until: 3 May 2027, 9:00").empty());
  CHECK(reasons_at("Submitted for grading - Graded").empty());
}

TEST_CASE("A byte-order mark, semicolons, CRLF and decimal commas are read, and kept") {
  const std::string head = "\xEF\xBB\xBFStudent;ID;Add (2)\r\nPoints Possible;;20,00\r\n";
  CHECK(filled(head + "Díaz, Ana;17;\r\n", {row_for("17", "canvas", 3)}) ==
        head + "Díaz, Ana;17;7,5\r\n");
  CHECK(filled("Student,ID,Add (2)\nAna,17", {row_for("17", "canvas", 3)}) ==
        "Student,ID,Add (2)\nAna,17,3");
}

TEST_CASE("Canvas: columns may be moved, and scores are never left unscaled in silence") {
  const std::vector<Standing> results = {row_for("ana", "folder", 3)};
  const std::string head = "Add (2),Student,ID,SIS Login ID\n20,,,\n";
  CHECK(filled(head + ",Ana,17,ana\n", results) == head + "7.5,Ana,17,ana\n");
  CHECK_SAYS(fill(gradebook_of("Student,ID,Add (2)\nAna,17,\n"), results).said(), "not scaled");
}

TEST_CASE("Moodle: in English, and in another language with the column named") {
  const std::string english =
      "Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Feedback comments\"\n";
  CHECK(filled(english + "\"Participant 7\",Bo,,100.00,\"Two\n\"\"lines\"\"\"\n",
               {row_for("7", "moodle", 3)}) ==
        english + "\"Participant 7\",Bo,37.5,100.00,\"Two\n\"\"lines\"\"\"\n");
  const std::string moved = "Maximum Grade,Full name,Identifier,Grade\n1.6E+01,Bo,Participant 7,";
  CHECK(filled(moved, {row_for("7", "moodle", 3, "Bo")}) == moved + "6");
  const std::string blind = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,Submitted,";
  CHECK(filled(blind + ",8", {row_for("7", "moodle", 3, "Participant")}) == blind + "3,8");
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
  CHECK_FALSE(knows_any_of({make_student("A", "1", "moodle")}, gradebook_of(head + "A,1,2,al,\n")));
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
