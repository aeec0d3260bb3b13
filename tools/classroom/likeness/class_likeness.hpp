/// @file
/// Likeness over all the lessons of an assignment.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/likeness/likeness.hpp"
#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

/// Those who handed in together count as one. Whatever could not be compared is told in `notices`,
/// and never stands in the way of the grades.
std::vector<Likeness> likeness_in_class(const std::vector<Standing>& standings,
                                        const Assignment& assignment,
                                        std::vector<std::string>& notices);

}  // namespace ladder::classroom
