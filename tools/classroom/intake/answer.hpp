/// @file
/// Which of a student's files is the one to grade.
#pragma once

#include <string>

#include "tools/classroom/intake/owners.hpp"
#include "tools/classroom/result.hpp"

namespace ladder::classroom {

/// It never guesses between two files that differ. An untouched `starter` yields to real work.
Answer choose_answer(const Portfolio& portfolio, const Lesson& lesson, const std::string& starter);

}  // namespace ladder::classroom
