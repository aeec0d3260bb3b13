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

/// Nothing if the file is missing or damaged.
std::optional<Profile> read_profile(const std::string& path);

}  // namespace ladder::cpu_device
