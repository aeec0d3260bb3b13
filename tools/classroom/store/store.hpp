/// @file
/// The output folder: what has been graded of one assignment so far, and its reports.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/classroom/assignment.hpp"
#include "tools/classroom/gradebook/ledger.hpp"
#include "tools/classroom/result.hpp"
#include "tools/toolchain/descriptor.hpp"

namespace ladder::classroom {

/// What a run set out to do.
struct Manifest {
  Assignment assignment{};
  std::string shard{};              ///< "2/8", or empty for a whole class.
  std::vector<Student> students{};  ///< The whole class, even for a shard.
};

/// The output folder of a run, to read. Whatever meets a damaged file in it throws
/// `toolchain::SetupError`, naming the file.
class GradedFolder {
 public:
  explicit GradedFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  /// Nothing if the folder is not the output of a run.
  const std::optional<Manifest>& manifest() const { return manifest_; }

  bool has_record_of(const Student& student) const;
  std::optional<StudentRecord> record_of(const Student& student) const;

  /// What has been written in the gradebook.
  Ledger ledger() const;

  /// Whether it was written by a release up to 0.2.0.
  bool is_old() const { return is_old_; }

 private:
  std::filesystem::path path_;
  std::optional<Manifest> manifest_;
  bool is_old_ = false;
};

/// Where a student's files are kept in the output folder.
std::filesystem::path submission_folder(const Student& student);

/// The right to write in one output folder. Any thread may use it.
class Store {
 public:
  /// Takes a folder that is new, or that holds the same assignment, whose class it adds to.
  /// @throws toolchain::SetupError for any other, and for one that another run is using.
  Store(const std::filesystem::path& folder, Manifest manifest);

  const Manifest& manifest() const { return manifest_; }

  /// The folder, with the manifest that it had before this run.
  const GradedFolder& contents() const { return contents_; }

  /// Once this returns, an interruption cannot lose the record.
  void save(const StudentRecord& record);
  void save(const Ledger& ledger);

  /// Writes a file. One that an earlier run left there, and differs, goes to `replaced_folder()`.
  void publish(const std::filesystem::path& name, const std::string& text);

  /// Moves a file, if it is there, to `replaced_folder()`.
  void retire(const std::filesystem::path& name);

  /// Retires the files of `subfolder` that this run has not published.
  void retire_others_in(const std::filesystem::path& subfolder);

  const std::filesystem::path& folder() const { return contents_.path(); }

  /// Empty while nothing has been replaced.
  const std::filesystem::path& replaced_folder() const { return replaced_folder_; }

 private:
  void keep_earlier(const std::filesystem::path& name);
  void add_earlier_students();

  Descriptor lock_;
  GradedFolder contents_;
  Manifest manifest_;
  std::mutex mutex_;
  std::set<std::filesystem::path> written_;
  std::set<std::filesystem::path> published_;  ///< Those, and the ones that needed no writing.
  std::filesystem::path replaced_folder_;
};

}  // namespace ladder::classroom
