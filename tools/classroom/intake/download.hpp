/// @file
/// Lists a folder or an archive, and the archives inside it, and reads the few files that matter.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/ladder/course/lesson.hpp"

namespace ladder::classroom {

constexpr const char* gradescope_metadata = "submission_metadata.yml";

struct Item {
  /// The parts of its path. An archive counts as a folder.
  std::vector<std::string> parts{};
  bool is_folder = false;
  std::optional<std::string> text{};  ///< If it may be the lesson's file, or is Gradescope's list.
  std::string refusal{};              ///< Why it was not read, as the rest of a sentence.
  bool machine_at_fault = false;      ///< That refusal is none of the student's doing.
  bool quotes_answer = false;         ///< It has the lesson's functions, but is no file to compile.
};

/// @throws toolchain::SetupError if `path` itself cannot be read.
std::vector<Item> read_download(const std::filesystem::path& path, const Lesson& lesson);

/// "alice" for "alice.tar.gz", and nothing for a name that is not an archive's.
std::optional<std::string> archive_stem(const std::string& name);

/// Also true of the kinds of archive that are refused.
bool is_any_archive(const std::string& name);

}  // namespace ladder::classroom
