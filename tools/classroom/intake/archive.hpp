/// @file
/// Zip and tar files, through libarchive. Nothing is ever unpacked to disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace ladder::classroom {

/// An entry of an archive or of a folder.
struct Member {
  enum class Type { file, folder, link, other };

  std::string path;
  Type type = Type::other;
  std::int64_t bytes = 0;  ///< As declared, which may be a lie.

  /// Its content, or nothing if that is longer than the argument.
  /// @throws DamagedArchive
  std::function<std::optional<std::string>(std::int64_t)> read;
};

class DamagedArchive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using MemberHandler = std::function<void(const Member&)>;

// Each throws toolchain::SetupError in a build without libarchive.

/// @throws DamagedArchive
void visit_archive_file(const std::filesystem::path& file, const MemberHandler& handle);

/// @throws DamagedArchive
void visit_archive_bytes(const std::string& bytes, const MemberHandler& handle);

/// The bytes of a zip file that has what `folder` holds at its root.
std::string zip_of(const std::filesystem::path& folder);

}  // namespace ladder::classroom
