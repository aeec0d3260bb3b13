/// @file
/// A submission may be a whole clone of the course, most of which is not the student's work.
#pragma once

#include <set>
#include <string>

#include "tools/classroom/intake/owners.hpp"

namespace ladder::classroom {

/// Sets `Item::is_the_courses` on a clone's tools, solutions and checks, and on all that is in the
/// folders of `other_lessons`.
void mark_course_files(Portfolio& portfolio, const std::set<std::string>& other_lessons);

}  // namespace ladder::classroom
