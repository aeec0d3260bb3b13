/// @file
/// The page that goes back to a student. It says nothing of any other.
#pragma once

#include <string>

#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

/// Where a student's page is in the output folder.
std::string feedback_name(const Student& student);

/// What a page may link to: the files of the output folder, or nothing.
enum class Reach { folder, page };

std::string feedback_page(const Standing& standing, const Assignment& assignment,
                          Reach reach = Reach::folder);

/// One that the whole team of `member` may read, so without anything that is one member's alone.
std::string team_page(Standing member, const Assignment& assignment);

}  // namespace ladder::classroom
