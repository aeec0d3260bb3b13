/// @file
/// One person's place in the reports: their work or their team's, the instructor's marks, a total.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/assignment.hpp"
#include "tools/classroom/result.hpp"

namespace ladder::classroom {

/// What the instructor has added.
struct Mark {
  std::optional<double> points{};  ///< On top of the code's.
  std::optional<double> score{};   ///< In place of the total.
  std::string comment{};

  bool is_empty() const { return !points && !score && comment.empty(); }
  bool operator==(const Mark&) const = default;
};

struct Standing {
  Student student{};
  std::optional<Student> submitter{};  ///< As the download has them, if they are in it.
  bool is_in_team = false;             ///< Then the submitter is the team.
  std::optional<std::size_t> seat{};   ///< Among the gradebook's students.

  std::vector<Result> results{};  ///< One for each lesson of the assignment.
  std::vector<Writing> writings{};
  double written_points = 0;  ///< What the instructor has to give.

  Mark team_mark{};
  Mark own_mark{};
  std::string grade_by_hand{};  ///< What the instructor has put in the gradebook instead.

  /// The team's and the student's own together.
  Mark mark() const;

  /// Whether there is something to mark, points to give for it, and no mark yet.
  bool awaits_marks() const;

  /// Nothing while any part lacks a score.
  std::optional<double> total() const;
  double max_total() const;

  /// The sum of the lessons that have a score.
  double code_points() const;

  /// That of a lesson without a score, or else the one that all lessons have, or else "failed".
  std::string status() const;

  /// Those that all lessons have, and then each lesson's own.
  std::string reasons() const;
};

/// `record` must have a result for each lesson.
Standing standing_of(const StudentRecord& record, const Assignment& assignment);

}  // namespace ladder::classroom
