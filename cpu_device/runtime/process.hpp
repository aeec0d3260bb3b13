/// @file
/// What the runtime does when the process starts and when it ends.
#pragma once

namespace ladder::cpu_device {

/// Does its work once, however often it is called.
void start_process();

/// Writes what `LADDER_PROFILE` asks for, once. A process that ends early has a profile too.
void save_process_profile();

/// Whether a harness is running one call of checked code.
bool is_in_case();

/// Whether one has ever done so.
bool is_under_harness();

}  // namespace ladder::cpu_device
