/// @file
/// What a class was asked to do, and the terms on which it is graded.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/report/json.hpp"
#include "tools/ladder/course/course.hpp"

namespace ladder::classroom {

/// Some steps of a lesson, by number. Empty stands for all of them.
using Steps = std::set<int>;

bool includes(const Steps& steps, int number);

/// A lesson, or part of one.
struct Task {
  Lesson lesson{};
  Steps steps{};

  /// As `--lesson` takes it: "04_tiled_gemm:1,2".
  std::string word() const;
};

/// `words` are like "3", "4:1-2" and "tiled_gemm:1,3". Each lesson comes once, in the course's
/// order.
/// @throws toolchain::SetupError for a lesson or a step that does not exist.
std::vector<Task> tasks_named(const std::vector<std::string>& words, const Course& course);

std::vector<Lesson> lessons_of(const std::vector<Task>& tasks);

/// How one task is graded.
struct Terms {
  std::string lesson{};
  std::string heading{};
  Steps steps{};
  std::string course_version{};
  std::string policy_digest{};
  double max_score = 0;
  double written_points = 0;  ///< For the instructor to give, on top of `max_score`.

  /// Changes with the course file and with the choice of steps.
  std::string basis() const;

  bool operator==(const Terms&) const = default;
};

struct Assignment {
  std::vector<Terms> lessons{};
  std::string device_kind{};  ///< "cpu" or "gpu".
  std::string seed_digest{};  ///< Empty if it is not known.
  bool has_course_file = false;

  /// "03 Naive GEMM + 04 Tiled GEMM, steps 1, 2".
  std::string title() const;

  double written_points() const;
  bool shares_a_step_with(const Assignment& other) const;
};

/// The words for what differs, such as "lesson", or nothing.
std::string difference_between(const Assignment& one, const Assignment& other);

Json assignment_json(const Assignment& assignment);
Assignment assignment_from(const Json& json);

}  // namespace ladder::classroom
