/// @file
/// What Moodle's "Upload multiple feedback files in a zip" takes.
#pragma once

#include <vector>

#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

/// A page for each student or team that came from Moodle, in a folder named like their download's.
Files moodle_feedback(const std::vector<Standing>& standings, const Assignment& assignment);

}  // namespace ladder::classroom
