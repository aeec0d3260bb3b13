/// @file
/// The output folder: what a run has graded so far, and its reports.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "tools/classroom/result.hpp"
#include "tools/toolchain/descriptor.hpp"

namespace ladder::classroom {

/// What a run set out to do.
struct Manifest {
  Terms terms{};
  std::string shard{};              ///< "2/8", or empty for a whole class.
  std::vector<Student> students{};  ///< The whole class, even for a shard.
};

/// Nothing if `folder` is not the output of a run.
std::optional<Manifest> load_manifest(const std::filesystem::path& folder);

std::optional<Result> load_result(const std::filesystem::path& folder, const Student& student);

/// The words for what differs, such as "lesson", or nothing.
std::string difference_between(const Terms& one, const Terms& other);

/// The right to write in one output folder. Any thread may use it.
class Store {
 public:
  /// Takes a folder that is new, or that holds an earlier run of the same `manifest`.
  /// @throws toolchain::SetupError for any other, and for one that another run is using.
  Store(std::filesystem::path folder, const Manifest& manifest);

  std::optional<Result> load(const Student& student) const { return load_result(folder_, student); }

  /// Once this returns, an interruption cannot lose the result.
  void save(const Result& result);

  /// Writes a file. One that is there already, and differs, is kept in `replaced_folder()`.
  void publish(const std::filesystem::path& name, const std::string& text);

  const std::filesystem::path& folder() const { return folder_; }

  /// Empty while nothing has been replaced.
  const std::filesystem::path& replaced_folder() const { return replaced_folder_; }

 private:
  std::filesystem::path folder_;
  Descriptor lock_;
  std::mutex mutex_;
  std::filesystem::path replaced_folder_;
};

}  // namespace ladder::classroom
