/// @file
/// Records as they are stored. What reads them throws `JsonError` for a key that is missing.
#pragma once

#include "tools/classroom/result.hpp"

namespace ladder::classroom {

Json record_json(const StudentRecord& record);
StudentRecord record_from(const Json& json);

/// Nothing for null.
std::optional<double> points_from(const Json& json);

Json student_json(const Student& student);
Student student_from(const Json& json);

}  // namespace ladder::classroom
