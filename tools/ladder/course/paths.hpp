/// @file
/// Ways through the course, as `lessons/paths.yaml` lists them.
#pragma once

#include <string>
#include <vector>

#include "tools/ladder/course/course.hpp"

namespace ladder {

/// The name of the path that has every lesson.
constexpr const char* whole_course = "all";

struct Path {
  std::string name{};  ///< "patterns".
  std::string title{};
  std::vector<const Lesson*> lessons{};  ///< Each comes after those that it builds on.
};

/// The whole course, the course's paths, and then those of `LADDER_LESSONS`. A path leaves out the
/// lessons that this copy lacks, and is itself left out if that is all of them.
/// @throws toolchain::SetupError for a mistake in a `paths.yaml`, or a lesson that builds on
/// itself.
std::vector<Path> load_paths(const Course& course);

/// @throws toolchain::SetupError if there is no such path.
Path path_named(const Course& course, const std::string& name);

/// The path that the student last chose if it still exists, and else the whole course.
Path followed_path(const Course& course);
void follow(const Course& course, const Path& path);

/// Those of the lessons that `lesson` builds on that this copy has.
std::vector<const Lesson*> foundations_of(const Course& course, const Lesson& lesson);

}  // namespace ladder
