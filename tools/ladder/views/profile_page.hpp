/// @file
/// A profile as one page of HTML, which has no scripts and fetches nothing.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cpu_device/gpus/gpu_table.hpp"
#include "tools/ladder/views/profile_section.hpp"

namespace ladder {

std::string profile_page(const std::string& title, const std::vector<ProfileSection>& sections,
                         const cpu_device::GpuTable& gpu);

/// Whether `file` holds what `profile_page` made.
bool is_profile_page(const std::filesystem::path& file);

}  // namespace ladder
