/// @file
/// Grades in the formats that other programs read.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/result.hpp"

namespace ladder::classroom {

std::string grades_csv(const std::vector<Result>& results, const Terms& terms);

/// JUnit XML with a suite for each student.
std::string junit_of_class(const std::vector<Result>& results);

/// Gradescope's `results.json`. Where the machine is at fault it has no score.
Json gradescope_results(const Result& result);

}  // namespace ladder::classroom
