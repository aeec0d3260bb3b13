/// @file
/// A term from end to end: two assignments, a grade by hand, a latecomer, new weights and a
/// regrade.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"
#include "tools/classroom/intake/archive.hpp"
#include "tools/classroom/reports/csv.hpp"

namespace ladder::classroom {
namespace {

/// An instructor's folder, and the gradebook as the website holds it.
class Term : public Classroom {
 public:
  Term() { weigh(1); }

  void weigh(int correctness) const {
    write(".", {{"course.yaml", fmt::format("seed: marmalade\nweights: {{correctness: {}}}\n{}",
                                            correctness, more_settings)}});
  }

  /// Exports `book`, grades with it, and uploads the result. Returns what `ladder` printed.
  std::string grade(const std::vector<std::string>& lessons, const std::string& download,
                    const std::string& out, std::string& book,
                    std::vector<std::string> more = {}) const {
    write(".", {{"export.csv", book}});
    more.insert(more.end(), {"--gradebook", "export.csv"});
    std::string output = output_of(grading(lessons, download, out, more));
    book = read(out + "/gradebook.csv");
    return output;
  }

  std::string more_settings;
};

void type_in(std::string& book, std::size_t row, const std::string& heading,
             const std::string& value) {
  CsvFile csv = parse_csv(book, ',');
  csv.rows.at(row).cells.at(csv.rows.front().column_called(heading).value()) = value;
  book = csv.text();
}

/// The cells under `heading`, as "a|b|c".
std::string cells_in(const std::string& book, const std::string& heading) {
  const CsvFile csv = parse_csv(book, ',');
  std::vector<std::string> cells;
  for (std::size_t row = 1; row < csv.rows.size(); ++row)
    cells.push_back(csv.rows[row].value(csv.rows.front().column_called(heading).value()));
  return join(cells, "|");
}

/// Step 2 does not compile.
std::string flawed_answer() { return solution_with({"", "nonsense;"}); }

/// What that gets of 100 for steps 1 and 2.
std::string flawed_grade(double weight) {
  return format_score(100 * points_of({1}, weight) / points_of({1, 2}, weight));
}

void first_canvas_assignment(Term& term, std::string& book) {
  term.write("hw1", {{"díazana_1_10_vector_add.cu", solution_with({})},
                     {"poebea_2_20_vector_add.cu", flawed_answer()},
                     {"roecy_3_30_vector_add.cu", solution_with({})}});
  term.grade({"1:1-2"}, "hw1", "one", book, {"--column", "First"});
  CHECK(cells_in(book, "First (11)") == "100|100|" + flawed_grade(1) + "|100|");
  CHECK(term.rows_of("one/likeness.csv").at(0).at("like") == "the solution");

  type_in(book, 4, "First (11)", "0");
  term.write("hw1-late", {{"yoodee_LATE_4_40_vector_add.cu", flawed_answer()}});
  const std::string output = term.grade({"1:1-2"}, "hw1-late", "one", book);
  CHECK_SAYS(output, "3 graded already, and 1 to go");
  CHECK_SAYS(output, "Roe, Cy (3) keeps your 0");
  CHECK(cells_in(book, "First (11)") == fmt::format("100|100|{0}|0|{0}", flawed_grade(1)));
  CHECK_SAYS(term.grades("one")["4"]["reason"], "Marked late.");
  CHECK(!exists(term.folder() / "one/feedback/absent-4.html"));
}

void second_canvas_assignment(Term& term, std::string& book) {
  const Lesson& gemm = the_course().lesson("3");
  term.more_settings = "lessons: {1: , 3: 10}\nwritten: {3: 4}\n";
  term.weigh(1);
  term.write("hw2", {{"díazana_1_50_vector_add.cu", solution_with({})},
                     {"díazana_1_51_naive_gemm.cu", read_file(the_course().solution_file(gemm))},
                     {"díazana_1_52_answers.md", "A warp reads <one> row."},
                     {"poebea_2_60_vector_add.cu", solution_with({})}});
  CHECK_SAYS(term.grade({"1:3", "3"}, "hw2", "two", book, {"--column", "Second"}),
             "No total for 2 students");
  CHECK(cells_in(book, "Second (12)") == "50||||");
  CHECK(term.rows_of("two/grades.csv").size() == 4 * 3);
  term.write("two", {{"marks.csv", "id,points,comment\n1,3,Nearly\n2,0,\n"}});
}

void check_canvas_term() {
  Term term;
  std::string book =
      "Student,ID,First (11),Second (12),Quiz (13)\nPoints Possible,,100,50,5\n\"Díaz, "
      "Ana\",1,,,4\n"
      "\"Poe, Bea\",2,,,EX\n\"Roe, Cy\",3,,,1\n\"Yoo, Dee\",4,,,\n";
  first_canvas_assignment(term, book);
  second_canvas_assignment(term, book);

  term.weigh(3);
  CHECK_SAYS(term.grade({"1:1-2"}, "hw1", "one", book), "4 graded already, and 0 to go");
  CHECK_SAYS(term.grade({"1:3", "3"}, "", "two", book), "3 graded already, and 0 to go");
  CHECK_SAYS(term.grade({"1:1-2"}, "", "one", book, {"--regrade"}), "[4/4]");

  const double most = points_of({3}, 3) + 10 + 4;
  CHECK(book ==
        fmt::format("Student,ID,First (11),Second (12),Quiz (13)\nPoints Possible,,100,50,5\n"
                    "\"Díaz, Ana\",1,100,{1},4\n\"Poe, Bea\",2,{0},{2},EX\n\"Roe, Cy\",3,0,,1\n"
                    "\"Yoo, Dee\",4,{0},,\n",
                    flawed_grade(3), format_score(50 * (most - 1) / most),
                    format_score(50 * points_of({3}, 3) / most)));
  for (const char* words :
       {"01 Vector add", "03 Naive GEMM", "A warp reads &#60;one&#62; row.", "Nearly"})
    CHECK_SAYS(term.read("two/feedback/1.html"), words);
  CHECK_SAYS(term.read("one/feedback/3.html"), "Your instructor entered 0");
  CHECK_OMITS(term.read("one/feedback/3.html"), "solution");
}

/// Each group's id is that of a participant in another group.
std::string team_worksheet() {
  return "Identifier,Full name,Status,Group,Grade,Maximum Grade,Feedback comments\n"
         "Participant 7,Ana,Submitted for grading,Red,,100.00,\n"
         "Participant 8,Bea,Submitted for grading,Red,,100.00,\n"
         "Participant 9,Cy,Submitted for grading,Blue,,100.00,\n"
         "Participant 10,Dee,No submission,Green,,100.00,\n";
}

void check_feedback_zip(const Term& term) {
  if (!LADDER_HAVE_ARCHIVES) return;
  std::vector<std::string> paths;
  visit_archive_file(term.folder() / "one/feedback.zip",
                     [&](const Member& member) { paths.push_back(member.path); });
  CHECK(join(paths, " ") ==
        "Blue_7_assignsubmission_file_/feedback.html Green_8_assignsubmission_file_/feedback.html "
        "Red_9_assignsubmission_file_/feedback.html");
}

void check_moodle_term() {
  Term term;
  std::string first = team_worksheet();
  std::string second = team_worksheet();
  term.write("hw1", {{"Red_9_assignsubmission_file/vector_add.cu", solution_with({})},
                     {"Blue_7_assignsubmission_file/vector_add.cu", flawed_answer()}});
  term.grade({"1:1-2"}, "hw1", "one", first);
  CHECK(cells_in(first, "Grade") == "100|100|" + flawed_grade(1) + "|");

  type_in(first, 2, "Grade", "0.00");
  type_in(first, 2, "Feedback comments", "See me.");
  type_in(first, 4, "Status", "Submitted for grading - 2 days late");
  term.write("hw1-late", {{"Green_8_assignsubmission_file/vector_add.cu", solution_with({})}});
  term.grade({"1:1-2"}, "hw1-late", "one", first);

  term.write("hw2",
             {{"Red_9_assignsubmission_file/vector_add.cu", solution_with({})},
              {"Blue_7_assignsubmission_onlinetext/onlinetext.html", "<p>We were ill.</p>"}});
  term.grade({"1:3"}, "hw2", "two", second);
  term.write("two", {{"marks.csv", term.read("two/marks.csv") +
                                       "Red,team-9,-1,,Two of you & no tests\nAna,7,1,,\n"}});

  term.weigh(3);
  CHECK_SAYS(term.grade({"1:1-2"}, "hw1", "one", first), "3 graded already, and 0 to go");
  CHECK_SAYS(term.grade({"1:3"}, "", "two", second, {"--regrade"}), "[1/1]");

  CHECK(cells_in(first, "Grade") == "100|0.00|" + flawed_grade(3) + "|100");
  CHECK(cells_in(second, "Grade") ==
        fmt::format("100|{}|0|", format_score(100 - 100 / points_of({3}, 3))));
  const std::vector<std::string> comments = split(cells_in(first, "Feedback comments"), '|');
  CHECK_SAYS(comments.at(0), score_text(points_of({1, 2}, 3), points_of({1, 2}, 3)));
  CHECK(comments.at(1) == "See me.");
  CHECK_SAYS(comments.at(2), "Step 2: compile");
  CHECK_SAYS(comments.at(3), "Marked late (2 days late).");
  CHECK_SAYS(cells_in(second, "Feedback comments"), "<p>Two of you &#38; no tests</p>");
  CHECK_SAYS(term.read("two/feedback/9.html"), "We were ill.");
  check_feedback_zip(term);
}

TEST_CASE("Every cell of a term ends right" * doctest::skip(lacks_cpu_device())) {
  SUBCASE("with Canvas") { check_canvas_term(); }
  SUBCASE("with Moodle's teams") { check_moodle_term(); }
}

}  // namespace
}  // namespace ladder::classroom
