/// @file
/// From what a run showed to points. It runs nothing, so weights can change at any time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/assignment.hpp"
#include "tools/classroom/policy.hpp"
#include "tools/classroom/result.hpp"

namespace ladder::classroom {

/// The kinds of points that a machine can give, besides those for correctness.
struct Measurable {
  bool technique = true;
  bool speed = false;
};

class Rubric {
 public:
  /// @throws toolchain::SetupError if `policy` leaves the lesson out, or the task has no points.
  Rubric(const Task& task, const Policy& policy, Measurable measurable);

  double max_points() const { return max_points_; }

  /// Code that earns points and reaches for what no answer needs gets none, and `needs_review`.
  /// @throws JsonError if the run's report lacks a member.
  Score score(const Answer& answer, const Run& run) const;

 private:
  std::vector<Json> steps_in(const Json& report, double scale) const;
  Json weighed(const Json& step, double scale) const;

  Lesson lesson_;  ///< With the policy's weights.
  Steps steps_;
  bool has_worth_;
  double max_points_;
};

/// A sentence for each way in which a lesson's `report` falls short.
std::vector<std::string> reasons_in(const Json& report);

/// The first error in a lesson's report that belongs to no step, or nothing.
std::string error_outside_steps(const Json& report);

}  // namespace ladder::classroom
