/// @file
/// What happens when threads that wait for one another have all arrived, or never will.
#pragma once

namespace ladder::cpu_device {

struct Launch;
struct Thread;

/// No lane of the warp can run. Completes each operation at which all its lanes have arrived.
void complete_warp_operations(Launch& launch, int warp);

/// No thread of the block can run. Lets them pass their barrier, or reports why they cannot.
void complete_barrier(Launch& launch);

/// The thread stores something after a shuffle has given it an undefined value.
void report_undefined_shuffle(Thread& thread);

}  // namespace ladder::cpu_device
