/// @file
/// Which rows of a gradebook each submission belongs to.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/gradebook/gradebook.hpp"
#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

struct Seating {
  /// A team has one for each member, and those who are only in the gradebook have theirs.
  std::vector<Standing> standings{};
  std::vector<std::string> notices{};
  bool has_doubts = false;  ///< Some grade was held back, since it might be another's.
};

Seating seat(const std::vector<Standing>& submissions, const Gradebook& gradebook,
             const Assignment& assignment);

/// Whether `gradebook` has, or may have, any of `students`. If not, it is another class's.
bool knows_any_of(const std::vector<Student>& students, const Gradebook& gradebook);

/// What a team is called in the reports, where its own id may be a participant's too.
std::string team_id(const Student& team);

}  // namespace ladder::classroom
