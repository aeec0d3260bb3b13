/// @file
/// A launch that was only sampled leaves no result. A program's own check of it must fail, and the
/// program may well crash on what it finds instead. Neither is the program's fault.
#pragma once

#include "tools/ladder/views/profile_section.hpp"

namespace ladder {

/// If some launch was only sampled, says so, and takes back the blame for how the program ended.
void allow_for_sampling(ProfileSection& section);

/// For a program that stopped too abruptly to write its profile. The CPU device explains every such
/// stop until it has sampled a launch, so one that has no explanation gets no verdict.
void allow_for_silent_stop(Trial& trial);

}  // namespace ladder
