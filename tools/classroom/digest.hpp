/// @file
/// What makes a grade repeatable: hashes, seeds and the course's version.
#pragma once

#include <cstdint>
#include <string>

#include "tools/ladder/course/course.hpp"

namespace ladder::classroom {

/// In hexadecimal, as `sha256sum` prints it.
std::string sha256_of(const std::string& text);

/// Code can print the seed that it runs with. So each file gets its own, which reveals neither the
/// private seed nor the next file's. It has few enough digits to survive a spreadsheet.
std::uint64_t seed_for(const std::string& private_seed, const std::string& file_sha256);

/// The release, and a hash of every file that decides a grade in `lesson`: "0.1.0+3fa1c07e55d2".
std::string course_version(const Course& course, const Lesson& lesson);

}  // namespace ladder::classroom
