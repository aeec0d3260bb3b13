/// @file
/// Grades in the formats that other programs read.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/likeness/likeness.hpp"
#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

/// A row for each student and lesson, and one for the instructor's points where there are any.
std::string grades_csv(const std::vector<Standing>& standings);

/// A row for each student.
std::string totals_csv(const std::vector<Standing>& standings);

std::string likeness_csv(const std::vector<Likeness>& likenesses);

/// JUnit XML with a suite for each student and lesson.
std::string junit_of_class(const std::vector<Standing>& standings);

/// Gradescope's `results.json`. Without a score it still has `tests`, as its format demands.
Json gradescope_results(const std::vector<Result>& results);

}  // namespace ladder::classroom
