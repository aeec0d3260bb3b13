/// @file
/// Takes a class's answers through the grader, each in a cell of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tools/classroom/intake/answer.hpp"
#include "tools/classroom/isolation/sandbox.hpp"
#include "tools/classroom/policy.hpp"
#include "tools/classroom/result.hpp"
#include "tools/ladder/grading/grader.hpp"

namespace ladder::classroom {

class Proctor {
 public:
  /// `machine.equipment.cores` submissions are checked at once. A `seed` is used for all of them.
  Proctor(const Course& course, const Lesson& lesson, Policy policy, Machine machine,
          Sandbox sandbox, std::optional<std::uint64_t> seed);

  const Terms& terms() const { return terms_; }

  /// The row of `answer` before any grading, which is final if there is no file to grade.
  Result register_answer(const Answer& answer) const;

  /// Grades code whose verdict is known, in the same sandbox and under the same limits, so that a
  /// broken machine or too tight a limit stops the run and does not fail the class.
  /// @throws toolchain::SetupError
  void check_machine() const;

  /// Completes each registered row that has a file. Several threads call `on_graded`.
  void grade_all(const std::vector<Result>& rows,
                 const std::function<void(const Result&)>& on_graded) const;

 private:
  Result grade_row(Result row, int cores) const;
  LessonGrade examine(const std::string& text, const std::filesystem::path& reference,
                      GradingOptions options) const;
  void fill_in(Result& row, const LessonGrade& grade) const;
  double full_marks() const;

  Policy policy_;
  Lesson lesson_;
  Machine machine_;
  Sandbox sandbox_;
  std::optional<std::uint64_t> seed_;
  std::filesystem::path reference_;
  std::string starter_;
  Terms terms_;
};

}  // namespace ladder::classroom
