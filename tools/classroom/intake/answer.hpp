/// @file
/// Which of a student's files is the one to grade.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/intake/owners.hpp"
#include "tools/classroom/result.hpp"

namespace ladder::classroom {

struct Answer {
  Student student{};
  std::optional<std::string> text{};
  std::string file{};                ///< Its path in the submission.
  std::string status{};              ///< Without `text`, why there is none.
  std::vector<std::string> notes{};  ///< A sentence for each thing that is unusual.
};

/// It never guesses between two files that differ. An untouched `starter` yields to real work.
Answer choose_answer(const Portfolio& portfolio, const Lesson& lesson, const std::string& starter);

}  // namespace ladder::classroom
