/// @file
/// The gradebook of one run: the export that was named, or else the copy that the last run filled
/// in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/gradebook/gradebook.hpp"
#include "tools/classroom/standing.hpp"
#include "tools/classroom/store/store.hpp"
#include "tools/ladder/commands/commands.hpp"

namespace ladder {

constexpr const char* gradebook_name = "gradebook.csv";
constexpr const char* groups_name = "groups.csv";

/// Whether Canvas has hidden who they are, so that no gradebook can be filled in.
bool are_anonymous(const std::vector<classroom::Student>& students);

/// Nothing if there is none. Columns and groups that are not named are those of the last run.
/// @throws toolchain::SetupError
std::optional<classroom::Gradebook> open_gradebook(const Options& options,
                                                   const std::vector<classroom::Student>& students);

/// Enters the totals, and publishes the copy. Returns what the instructor should look at.
std::vector<std::string> fill_gradebook(const Options& options, classroom::Gradebook& gradebook,
                                        std::vector<classroom::Standing>& standings,
                                        classroom::Store& store);

}  // namespace ladder
