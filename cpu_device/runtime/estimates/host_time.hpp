/// @file
/// The host's part of the modelled timeline.
#pragma once

#include <cstddef>

namespace ladder::cpu_device {

/// The runtime calls these as a call of the program's begins and ends. In a program of one's own,
/// the time in between is measured, and the timeline's host spends it too.
void note_call_start();
void note_call_end();

/// For a lesson, the host's time is modelled too, and goes to its copies. Returns whether this one
/// need not be made.
bool model_host_copy(void* to, size_t bytes);

}  // namespace ladder::cpu_device
