/// @file
/// Grades, for a student to read.
#pragma once

#include <string>
#include <vector>

#include "common/report/measurement_table.hpp"
#include "tools/ladder/grading/grade.hpp"
#include "tools/ladder/grading/machine.hpp"

namespace ladder {

/// The first line of every command that runs code.
std::string device_line(const Machine& machine);

TimedOn timed_on(const Machine& machine);

/// A status from a report, such as "not-started", in words and in its colour.
std::string status_text(const std::string& status);

/// The lesson's heading, and each step's verdict with its explanation.
std::string lesson_text(const LessonGrade& grade, const Machine& machine);

/// One step's part of that, for a class, whose points are the instructor's to weigh.
std::string step_text_without_points(StepGrade grade, const Lesson& lesson, const Machine& machine);

/// One table of every step: its verdict, and the times of those that passed.
std::string summary_table(const std::vector<LessonGrade>& grades, const Machine& machine);

/// The score, and what this machine could not check or measure.
std::string closing_text(const std::vector<LessonGrade>& grades, const Machine& machine);

}  // namespace ladder
