/// @file
/// A profile as a file, which the runtime writes at exit when `LADDER_PROFILE` names one.
#pragma once

#include <optional>
#include <string>

#include "common/report/json.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder::cpu_device {

Json to_json(const Profile& profile);

/// Throws `std::runtime_error` if the file cannot be written.
void write_profile(const Profile& profile, const std::string& path);

/// Nothing if the file is missing, or is not JSON.
std::optional<Profile> read_profile(const std::string& path);

/// The same for a file that has only the `timeline`, as a run on a GPU leaves.
std::optional<Profile> read_timeline(const std::string& path);

}  // namespace ladder::cpu_device
