/// @file
/// The mistakes in a lesson that its solution passes in spite of, and its students would pay for.
#pragma once

#include <string>

#include "tools/ladder/course/course.hpp"
#include "tools/ladder/grading/grade.hpp"
#include "tools/ladder/grading/machine.hpp"

namespace ladder {

/// Holds `lesson.yaml`, the starter and the rivals against the grade of the lesson's solution.
/// @return A line on what this machine could not try, or nothing.
/// @throws toolchain::SetupError, naming the file, the line and the key of the first mistake.
std::string audit_lesson(const Course& course, const LessonGrade& solution, const Machine& machine);

}  // namespace ladder
