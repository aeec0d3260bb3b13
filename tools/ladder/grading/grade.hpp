/// @file
/// The result of grading, and its JSON.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/report/json.hpp"
#include "tools/ladder/course/lesson.hpp"
#include "tools/ladder/grading/trial.hpp"

namespace ladder {

/// Points that could not be measured here are 0 of 0.
struct Points {
  double earned = 0;
  double possible = 0;
};

Points operator+(const Points& left, const Points& right);

struct StepGrade {
  Step step{};
  Trial trial{};  ///< What all of the step's runs showed, taken together.
  Points correctness{};
  Points technique{};
  Points speed{};
  std::optional<double> speed_ratio{};  ///< The reference solution's time over this code's.
  bool sanitizer_clean = false;

  Points points() const { return correctness + technique + speed; }

  /// The habits that it did not meet, once each. None unless it passed.
  std::vector<std::string> missed_habits() const;
};

struct LessonGrade {
  Lesson lesson{};
  std::filesystem::path source{};
  std::vector<StepGrade> steps{};
  std::vector<Finding> file_findings{};  ///< The compilers' findings that no one step owns.
  std::vector<std::string> notes{};      ///< Why steps have no estimate.

  Points points() const;

  /// Passed or not started if every step is, or else failed. Optional steps have no say.
  Verdict status() const;

  /// The file's findings and then each step's, once each.
  std::vector<Finding> all_findings() const;
};

bool all_passed(const std::vector<LessonGrade>& grades);

int count_steps(const std::vector<LessonGrade>& grades,
                const std::function<bool(const StepGrade&)>& predicate);
int count_steps(const std::vector<LessonGrade>& grades, Verdict verdict);

/// The same, without the optional ones.
int count_required_steps(const std::vector<LessonGrade>& grades, Verdict verdict);

/// The report of `ladder check --json`.
Json check_report(const std::string& device, std::uint64_t seed,
                  const std::vector<LessonGrade>& grades);

}  // namespace ladder
