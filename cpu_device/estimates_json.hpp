/// @file
/// A launch's estimate, as it stands in a profile and in the report of `ladder profile`.
#pragma once

#include "common/report/json.hpp"
#include "cpu_device/estimates.hpp"

namespace ladder::cpu_device {

/// `seconds` is null where there is no estimate.
Json launch_to_json(const LaunchEstimate& launch);
LaunchEstimate launch_from(const Json& json);

}  // namespace ladder::cpu_device
