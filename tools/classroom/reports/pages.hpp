/// @file
/// The pages of a graded class.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/result.hpp"

namespace ladder::classroom {

/// Where a student's page is in the output folder.
std::string feedback_name(const Student& student);

/// For one student. It says nothing of any other.
std::string feedback_page(const Result& result, const Terms& terms);

/// For the instructor: the distribution, the commonest mistakes, the fastest code and every row.
std::string class_page(const std::vector<Result>& results, const Terms& terms);

}  // namespace ladder::classroom
