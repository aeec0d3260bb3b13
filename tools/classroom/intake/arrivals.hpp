/// @file
/// A download, read and sorted: for each student, an answer to each lesson and their documents.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tools/classroom/intake/writings.hpp"

namespace ladder::classroom {

struct Arrival {
  Student student{};
  std::map<std::string, Answer> answers{};  ///< By lesson.
  std::vector<Document> documents{};
};

struct Download {
  std::vector<Arrival> arrivals{};
  std::vector<std::string> notices{};  ///< About what belongs to nobody.
};

enum class Holds { a_class, one_student };

/// @throws toolchain::SetupError if `path` cannot be read, or has no submissions.
Download take_in(const std::filesystem::path& path, Holds holds, const Course& course,
                 const std::vector<Lesson>& lessons);

}  // namespace ladder::classroom
