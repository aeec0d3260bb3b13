/// @file
/// Answers that are like the solution, or like one another. It is evidence, and changes no score.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/result.hpp"

namespace ladder::classroom {

struct Entrant {
  Student student{};
  Code code{};
};

/// What the course has published for a lesson.
struct Published {
  std::string starter{};
  std::string page{};
  std::string solution{};  ///< Empty in a handout.
};

struct Likeness {
  std::string lesson{};
  Student student{};
  std::optional<Student> other{};  ///< Nothing for the solution.
  double share = 0;                ///< Of the code that the student had to write.
  int tokens = 0;
  std::string lines{};  ///< Of the student's file: "14-31, 60-75".
};

/// The strongest come first. Without `has_sim()`, it finds only those whose every statement is
/// alike.
/// @throws toolchain::SetupError
std::vector<Likeness> find_likeness(const std::string& lesson, const std::vector<Entrant>& entrants,
                                    const Published& published);

}  // namespace ladder::classroom
