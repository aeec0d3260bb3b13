#include "tools/classroom/gradebook/ledger.hpp"

#include <doctest/doctest.h>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"
#include "tools/classroom/gradebook/entry.hpp"
#include "tools/classroom/gradebook/seating.hpp"

namespace ladder::classroom {
namespace {

/// A column out of 8 for two students, filled in run after run. "6|" stands for its two cells.
class Column {
 public:
  /// Returns the cells of the new copy.
  std::string regrade(const std::string& exported, double al, double bo) {
    stamp_ += "+";
    exported_ = exported;
    return repeat(al, bo);
  }

  /// With the very same export as last time.
  std::string repeat(double al, double bo) {
    Gradebook gradebook = book_of(exported_);
    std::vector<Standing> standings = seat({scored(make_student("al", "1", "canvas"), al),
                                            scored(make_student("bo", "2", "canvas"), bo)},
                                           gradebook, small_assignment())
                                          .standings;
    enter_grades(standings, gradebook, ledger_, {stamp_, book_of(copy), replaces});
    ledger_ = Ledger(ledger_.json());
    return copy = gradebook.value(gradebook.students()[0], Gradebook::Field::grade) + '|' +
                  gradebook.value(gradebook.students()[1], Gradebook::Field::grade);
  }

  std::string copy = "|";
  bool replaces = false;

 private:
  Gradebook book_of(const std::string& cells) const {
    write_file(scratch_.path() / "book.csv", "Student,ID,Add (2)\nPoints Possible,,8\nAl,1," +
                                                 join(split(cells, '|'), "\nBo,2,"));
    return {scratch_.path() / "book.csv", ""};
  }

  ScratchFolder scratch_;
  Ledger ledger_;
  std::string stamp_;
  std::string exported_;
};

TEST_CASE_FIXTURE(Column, "A regrade changes ladder's cells, and keeps the instructor's") {
  CHECK(regrade("|", 8, 6) == "8|6");
  CHECK(regrade("0.00|6.00", 8, 7) == "0.00|7");
  CHECK(repeat(7, 5) == "0.00|5");
  CHECK(regrade("|5.00", 7, 5) == "7|5");  // Clearing a cell gives it back.
}

TEST_CASE_FIXTURE(Column, "A zero for copying stands, though ladder once gave a zero too") {
  regrade("|", 0, 6);
  CHECK(regrade("0|6", 8, 6) == "8|6");
  CHECK(repeat(8, 6) == "8|6");
  CHECK(regrade("0|6", 8, 6) == "0|6");
  CHECK(repeat(8, 7) == "0|7");
}

TEST_CASE_FIXTURE(Column, "An earlier value is ladder's only until a later copy is uploaded") {
  regrade("|", 4, 4);
  regrade("4|4", 5, 5);
  CHECK(regrade("4|4", 6, 6) == "6|6");
  CHECK(regrade("4|6", 7, 7) == "4|7");
}

TEST_CASE_FIXTURE(Column, "What is typed into the filled-in copy stands too") {
  regrade("|", 8, 6);
  copy = "0|6";
  CHECK(repeat(8, 7) == "0|7");
  CHECK(repeat(7, 7) == "0|7");
  CHECK(regrade("3|7", 7, 7) == "3|7");
}

TEST_CASE_FIXTURE(Column, "--replace-grades takes a cell back, but excuses stand") {
  replaces = true;
  CHECK(regrade("1|EX", 8, 6) == "8|EX");
  replaces = false;
  CHECK(regrade("8|EX", 7, 6) == "7|EX");
}

}  // namespace
}  // namespace ladder::classroom
