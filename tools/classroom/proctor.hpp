/// @file
/// Takes a class's answers to one lesson through the grader, each in a cell of its own.
///
/// Every step is run, whichever the assignment counts, so that the verdicts are those of `check`.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tools/classroom/isolation/sandbox.hpp"
#include "tools/classroom/policy.hpp"
#include "tools/classroom/result.hpp"
#include "tools/classroom/rubric.hpp"
#include "tools/ladder/grading/grader.hpp"

namespace ladder::classroom {

class Proctor {
 public:
  /// `machine.equipment.cores` submissions are checked at once. A `seed` is used for all of them.
  Proctor(const Course& course, const Lesson& lesson, Policy policy, Machine machine,
          Sandbox sandbox, std::optional<std::uint64_t> seed);

  const std::string& course_version() const { return course_version_; }
  Measurable measurable() const;

  /// Whether `run` was made by another release. Its grade stands, since students may have it.
  static bool is_of_another_release(const Run& run);

  /// Whether the lesson's own files or the limits have changed since this release made `run`.
  bool is_stale(const Run& run) const;

  /// Grades code whose verdict is known, in the same sandbox and under the same limits, so that a
  /// broken machine or too tight a limit stops the run and does not fail the class.
  /// @throws toolchain::SetupError
  void check_machine() const;

  /// Runs the code of each result. Several threads call `on_run`, with the result's index.
  void run_all(const std::vector<Result>& results,
               const std::function<void(std::size_t, const Run&)>& on_run) const;

 private:
  Run run_one(const Result& result, int cores) const;
  LessonGrade examine(const Code& code, const std::filesystem::path& reference,
                      GradingOptions options) const;
  Json report_of(const LessonGrade& grade) const;

  Policy policy_;
  Lesson lesson_;
  Machine machine_;
  Sandbox sandbox_;
  std::optional<std::uint64_t> seed_;
  std::filesystem::path reference_;
  std::string starter_;
  std::string course_version_;
  std::string conditions_;
};

}  // namespace ladder::classroom
