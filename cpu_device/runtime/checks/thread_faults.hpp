/// @file
/// What is said of threads that fail to meet, or that cannot go on.
#pragma once

#include "cpu_device/engine/observer.hpp"

namespace ladder::cpu_device {

class CheckedLaunch;

/// For all but marked values. Where the engine cannot go on, it abandons the launch.
void judge_incident(CheckedLaunch& launch, const engine::Incident& incident);

}  // namespace ladder::cpu_device
