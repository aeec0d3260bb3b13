/// @file
/// A profile in a terminal.
#pragma once

#include <string>

#include "tools/ladder/views/profile_section.hpp"

namespace ladder {

/// The caveats, each group of launches with its lines, the counts and the timeline.
std::string profile_text(const ProfileSection& section);

/// What only a run in full can show: its totals and its pictures of a warp, and the lines of the
/// kernels that have no estimate.
std::string full_run_text(const ProfileSection& section);

}  // namespace ladder
