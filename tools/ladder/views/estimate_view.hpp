/// @file
/// One lesson's estimated times, beside those that a student would compare them with.
#pragma once

#include "tools/ladder/grading/grade.hpp"
#include "tools/ladder/grading/machine.hpp"

namespace ladder {

/// Empty if no step has an estimate, or a reason for having none.
std::string estimates_text(const LessonGrade& grade, const std::vector<Measurement>& solution,
                           const std::vector<Measurement>& last_try, const Machine& machine);

}  // namespace ladder
