/// @file
/// Lists a folder or an archive, and the archives inside it, and reads the files that matter.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/ladder/course/lesson.hpp"

namespace ladder::classroom {

constexpr const char* gradescope_metadata = "submission_metadata.yml";

struct Item {
  /// The parts of its path. An archive counts as a folder.
  std::vector<std::string> parts{};
  bool is_folder = false;

  /// Of code, a document or Gradescope's list. Equal files share theirs.
  std::shared_ptr<const std::string> bytes{};
  std::string omission{};  ///< Why a header or a document has none, as the rest of a sentence.

  std::string refusal{};          ///< The same for what could be or hold an answer.
  bool machine_at_fault = false;  ///< That refusal is none of the student's doing.

  bool is_the_courses = false;  ///< It came with a clone of the course, and is not for editing.

  std::set<std::string> answers{};  ///< The lessons whose file it may be.
  std::set<std::string> quotes{};   ///< Those whose functions it has, being no file to compile.
};

/// @throws toolchain::SetupError if `path` itself cannot be read.
std::vector<Item> read_download(const std::filesystem::path& path,
                                const std::vector<Lesson>& lessons);

/// Whether a file of that name could hold written answers.
bool is_document(const std::string& name);

/// "alice" for "alice.tar.gz", and nothing for a name that is not an archive's.
std::optional<std::string> archive_stem(const std::string& name);

/// Also true of the kinds of archive that are refused.
bool is_any_archive(const std::string& name);

}  // namespace ladder::classroom
