/// @file
/// Puts grades and comments in the cells of a gradebook that are not the instructor's own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/gradebook/gradebook.hpp"
#include "tools/classroom/gradebook/ledger.hpp"
#include "tools/classroom/standing.hpp"

namespace ladder::classroom {

struct EntryOptions {
  /// Differs between any two exports. Empty if the gradebook is the last run's own copy.
  std::string export_stamp{};
  std::optional<Gradebook> last_copy{};  ///< As it now is, with anything typed into it since.
  bool replace_grades = false;           ///< The instructor's too, unless they excuse the student.
};

/// Enters each total, scaled to the column's maximum, and sets `Standing::grade_by_hand`.
/// Returns a sentence for each thing that the instructor should look at.
std::vector<std::string> enter_grades(std::vector<Standing>& standings, Gradebook& gradebook,
                                      Ledger& ledger, const EntryOptions& options);

}  // namespace ladder::classroom
