/// @file
/// What bubblewrap lets a process see.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/toolchain/job.hpp"

namespace ladder::classroom {

/// What one process may use, besides the system's programs and libraries.
struct Access {
  std::vector<std::filesystem::path> readable{};
  std::vector<std::filesystem::path> writable{};
  bool gpu = false;
};

/// bubblewrap's options that show the system and the compilers, read-only. Any of `secrets` that
/// lies among them, as a course in /usr/src would, is covered up.
toolchain::Arguments system_mounts(const std::vector<std::filesystem::path>& secrets);

/// The options that grant `access`. Each path stays what it is outside.
toolchain::Arguments mounts_for(const Access& access);

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace ladder::classroom
