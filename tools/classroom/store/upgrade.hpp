/// @file
/// The folders of releases up to 0.2.0, each of which holds one whole lesson.
#pragma once

#include "tools/classroom/assignment.hpp"
#include "tools/classroom/result.hpp"

namespace ladder::classroom {

/// From the `terms` of run.json.
Assignment upgraded_assignment(const Json& terms);

StudentRecord upgraded_record(const Json& json, const Terms& terms);

}  // namespace ladder::classroom
