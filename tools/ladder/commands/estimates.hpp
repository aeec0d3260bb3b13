/// @file
/// What the steps that passed on the CPU device would take on a GPU.
#pragma once

#include "tools/ladder/course/course.hpp"
#include "tools/ladder/grading/grader.hpp"

namespace ladder {

/// Gives each step its estimates in place of the CPU device's own times, or says why it has none.
/// Returns those of the solution, if `submissions` is one student's file and there is a solution.
std::vector<Measurement> estimate_steps(const std::vector<Submission>& submissions,
                                        const Machine& machine, std::vector<LessonGrade>& grades);

/// Keeps the estimates of the student's own file, and returns the last ones that differed from
/// them.
std::vector<Measurement> exchange_last_try(const Course& course, const LessonGrade& grade,
                                           const Machine& machine);

}  // namespace ladder
