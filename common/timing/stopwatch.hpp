/// @file
/// The time of one run. Both stopwatches stop only after a device-wide synchronise, so that work
/// in a side stream cannot escape them. docs/learn/timing.md explains the method.
#pragma once

#include "common/device/properties.hpp"
#include "common/timing/clock.hpp"

namespace ladder::timing {

/// The host's clock around `action` and all that it queues. For operands that are on the host.
inline double end_to_end_seconds(const Action& action) {
  device::synchronize();
  return host_seconds([&] {
    action();
    device::synchronize();
  });
}

/// Where an action is known to launch its kernels.
enum class Streams { default_only, others_too };

/// The device's time for what `action` queues, with nothing of its operands in the L2 cache and
/// without the host's cost of launching. Each device has its own definition.
double kernel_seconds(const Action& action, Streams streams = Streams::default_only);

/// The time of work that outlasted the stop event, as work in a non-blocking stream can.
/// @param wait_seconds From the stop event to the end of a device-wide synchronise.
/// @param idle_wait_seconds The same, with nothing to wait for.
/// @param streams Those that the work has been seen to use.
inline double escaped_seconds(double wait_seconds, double idle_wait_seconds, Streams streams) {
  // The wait includes the host's jitter, which would swamp a kernel of a few microseconds. So a
  // small excess is believed only of an action that has been seen to use other streams.
  const double jitter_seconds = streams == Streams::default_only ? idle_wait_seconds + 10e-6 : 0;
  const double excess_seconds = wait_seconds - idle_wait_seconds;
  return excess_seconds > jitter_seconds ? excess_seconds : 0;
}

}  // namespace ladder::timing
