/// @file
/// Whose each item of a download is, by the conventions of Canvas, Moodle and Gradescope.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/classroom/intake/download.hpp"
#include "tools/classroom/student.hpp"

namespace ladder::classroom {

/// An item, with its path as its owner would know it.
struct Upload {
  Item item{};
  std::int64_t revision = 0;  ///< Higher for a later upload, where the system says.

  /// For a message.
  std::string path() const;
};

struct Portfolio {
  Student student{};
  std::vector<Upload> uploads{};
  bool is_late = false;
};

struct Roster {
  std::vector<Portfolio> portfolios{};  ///< In the order of their keys.
  std::vector<std::string> notices{};   ///< About items that belong to nobody.
};

/// @throws toolchain::SetupError if a Gradescope export has a damaged list of students.
Roster sort_by_owner(std::vector<Item> items);

/// A class of one, who owns all of `items`.
Roster sole_owner_of(const std::vector<Item>& items);

}  // namespace ladder::classroom
