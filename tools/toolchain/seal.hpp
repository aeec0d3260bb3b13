/// @file
/// A record of what a folder's files hold, by which later damage to them shows.
#pragma once

#include <filesystem>

namespace ladder::toolchain {

/// Adds the record to a folder that is finished. The folder may still be moved.
void seal(const std::filesystem::path& folder);

/// Whether `folder` was sealed, and no file in it has since gone, come or changed.
bool is_intact(const std::filesystem::path& folder);

}  // namespace ladder::toolchain
