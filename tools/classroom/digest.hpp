/// @file
/// What makes a grade repeatable: hashes, seeds and the course's version.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace ladder::classroom {

/// In hexadecimal, as `sha256sum` prints it.
std::string sha256_of(const std::string& text);

/// Code can print the seed that it runs with. So each file gets its own, which reveals neither the
/// private seed nor the next file's. It has few enough digits to survive a spreadsheet.
std::uint64_t seed_for(const std::string& private_seed, const std::string& file_sha256);

/// Enough of a hash to tell two versions of something apart.
std::string short_digest(const std::string& text);

/// The release, which stands for all that lessons share, and a hash of the lesson's own files that
/// decide a grade: "0.1.0+3fa1c07e55d2". A checkout and its installed copy agree on it.
std::string version_of(const std::filesystem::path& lesson_folder,
                       const std::filesystem::path& solution);

}  // namespace ladder::classroom
