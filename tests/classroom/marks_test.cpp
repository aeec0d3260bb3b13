#include "tools/classroom/marks.hpp"

#include <doctest/doctest.h>

#include "tests/classroom/classroom.hpp"
#include "tools/classroom/reports/exports.hpp"

namespace ladder::classroom {
namespace {

struct Marked {
  std::vector<Standing> standings;
  std::string text;
};

/// Ana has 6 points, and Bo has no score.
Marked marked(const std::string& text, double written_points = 0) {
  std::vector<Standing> standings = {scored(make_student("Ana Díaz", "007", "canvas"), 6),
                                     scored(make_student("Bo", "8", "canvas"), std::nullopt)};
  for (Standing& standing : standings) standing.written_points = written_points;
  const ScratchFolder scratch;
  write_file(scratch.path() / marks_name, text);
  Marks marks(scratch.path() / marks_name);
  marks.apply_to(standings);
  return {standings, marks.text()};
}

TEST_CASE("Points add to a total, a score replaces it, and grades.csv still adds up") {
  const Marked result = marked("id,points,score\n007,-1.5,\n8,,7\n");
  CHECK(result.standings[0].total() == 4.5);
  CHECK(result.standings[1].total() == 7);
  CHECK_SAYS(grades_csv(result.standings), "Ana Díaz,007,instructor,marked,-1.5,0,");
  CHECK(marked("id,points\n007,-10\n8,2\n").standings[0].total() == 0);
  CHECK_FALSE(marked("id,points\n8,2\n").standings[1].total());
}

TEST_CASE("Where written answers have points, there is no total until they are marked") {
  CHECK_FALSE(marked("id,points,comment\n007,,Later\n", 2).standings[0].total());
  const Standing ana = marked("id,points\n007,0\n", 2).standings[0];
  CHECK(ana.total() == 6);
  CHECK(ana.max_total() == 10);
}

TEST_CASE("The marks may come from a spreadsheet, and new rows follow its ways") {
  const std::string text =
      "\xEF\xBB\xBFWeek 1;;;\r\nComment;ID;Student;Points\r\n\"Good;\nbut\";7;Díaz, Ana;+1,5";
  const Marked result = marked(text);
  CHECK(result.standings[0].mark() == Mark{.points = 1.5, .comment = "Good;\nbut"});
  CHECK(result.text == text + "\r\n;8;Bo;\r\n");
  CHECK(marked(result.text).text == result.text);
}

TEST_CASE("A mistake in the marks is refused with its row") {
  const std::string head = "student,id,points,score,comment\n";
  CHECK_REFUSED(marked("id,pionts\n8,1\n"), "row 1: `pionts`");
  CHECK_REFUSED(marked("name,points\nBo,1\n"), "no column `id`");
  CHECK_REFUSED(marked(head + "Bo,9,1,,\n"), "row 2: nobody in the class has the id \"9\"");
  CHECK_REFUSED(marked(head + "Bo,007,1,,\n"), "not that of \"Bo\" but of \"Ana Díaz\"");
  CHECK_REFUSED(marked(head + "Bo,8,1,,\nBo,8,2,,\n"), "row 3: row 2 has marks for Bo too");
  CHECK_REFUSED(marked(head + "Bo,8,1,5,\n"), "decimal comma");
  CHECK_REFUSED(marked(head + "Bo,8,two,,\n"), "`points` is \"two\"");
  CHECK_REFUSED(marked(head + "Bo,8,\u22122,,\n"), "typeset minus");
  CHECK_REFUSED(marked(head + "Bo,8,,,Good, mostly\n"), "put quotes");
  CHECK_REFUSED(marked(head + "Bo,8,,,tr\xe8s bien\n"), "CSV UTF-8");
}

}  // namespace
}  // namespace ladder::classroom
