/// @file
/// A learner's attempt at one step, told as its difference from the solution. README.md describes
/// the files that list them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/report/finding.hpp"
#include "tools/ladder/course/lesson.hpp"

namespace ladder::mistakes {

struct Replacement {
  std::string old_text;
  std::string new_text;
};

/// The first thing that the report must say of a faulty attempt.
struct Diagnosis {
  Severity severity = Severity::error;
  Kind kind = Kind::crash;
  std::string code{};  ///< Part of the line that it blames. Empty for any line, or none.
  std::vector<std::string> phrases{};
  std::optional<Kind> also{};  ///< The kind of another finding that must be there.
};

/// So that a busy machine changes no grade.
constexpr double patient = 10;

struct Attempt {
  std::string name{};
  int step = 0;
  std::vector<int> solved_steps{};  ///< These must pass. All others are not started.

  std::vector<Replacement> replacements{};
  std::string helpers{};  ///< Goes above the step's function.
  std::string body{};     ///< Stands for the solution's lines in that function.
  bool saved_on_windows = false;

  double time_scale = patient;           ///< Of the grader's limits.
  std::optional<Diagnosis> diagnosis{};  ///< Nothing for a correct attempt.

  bool has_solved(int other_step) const;
};

/// Reads the attempts at a lesson of so many `steps`.
/// @throws toolchain::SetupError, naming the line and the key, for a mistake in `yaml`.
std::vector<Attempt> parse_attempts(const std::string& yaml, std::size_t steps);

/// Those of the `mistakes.yaml` beside the solution.
std::vector<Attempt> attempts_at(const Lesson& lesson);

}  // namespace ladder::mistakes
