/// @file
/// The lessons, and where their files are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/ladder/course/lesson.hpp"

namespace ladder {

class Course {
 public:
  /// `folder` holds the course's own `lessons/` and `solutions/`. `workspace` holds the `lessons/`
  /// that the student edits; in a checkout the two are the same. The lessons in `LADDER_LESSONS`
  /// join the course's.
  Course(std::filesystem::path folder, std::filesystem::path workspace);

  /// The course that this executable belongs to. The workspace is the nearest folder, from the
  /// current one upwards, that has both `.ladder/` and `lessons/`, or else the course's own.
  static Course find();

  const std::vector<Lesson>& lessons() const { return lessons_; }

  /// `name` is "4", "04", "04_tiled_gemm", "tiled_gemm" or the path of the lesson's folder.
  /// @throws toolchain::SetupError if there is no such lesson.
  const Lesson& lesson(const std::string& name) const;

  /// The named lessons once each or, if none is named, all that this build can run.
  /// @throws toolchain::SetupError if a named one needs a library that is not installed.
  std::vector<Lesson> select(const std::vector<std::string>& names) const;

  /// The lesson whose starter has the same name as `file`, or null.
  const Lesson* lesson_of_file(const std::filesystem::path& file) const;

  /// Where the course keeps the lesson's page, contract and checks.
  std::filesystem::path lesson_folder(const Lesson& lesson) const;

  /// In the workspace or, if that is not separate, in the lesson's own folder.
  std::filesystem::path student_file(const Lesson& lesson) const;

  /// It does not exist in a handout.
  std::filesystem::path solution_file(const Lesson& lesson) const;

  /// One of the two above.
  /// @throws toolchain::SetupError if it is missing.
  std::filesystem::path source_file(const Lesson& lesson, bool solution) const;

  /// The lesson's file as it was before the student began.
  std::string starter_text(const Lesson& lesson) const;

  const std::filesystem::path& folder() const { return folder_; }
  const std::filesystem::path& workspace() const { return workspace_; }

  /// Where progress and backups are kept.
  std::filesystem::path state_folder() const;

  /// A checkout is its own workspace, but nobody works inside an installed copy.
  bool has_workspace() const;
  void require_workspace() const;
  bool has_separate_workspace() const { return workspace_ != folder_; }

  /// Whether the workspace was made before the course had `lesson`. A checkout lacks a lesson of
  /// one's own until `ladder reset` writes its starter.
  bool workspace_lacks(const Lesson& lesson) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path workspace_;
  std::vector<Lesson> lessons_;
};

/// What to say of a lesson that the workspace lacks.
std::string how_to_add(const Lesson& lesson);

/// Where a handout, which has no solution to make a starter from, keeps an unedited one.
std::filesystem::path spare_starter(const std::filesystem::path& handout, const Lesson& lesson);

/// Refuses a folder that holds anything.
/// @throws toolchain::SetupError
void require_unused(const std::filesystem::path& folder);

/// `file` as an absolute path.
/// @throws toolchain::SetupError if it is not a file.
std::filesystem::path existing_file(const std::filesystem::path& file);

}  // namespace ladder
