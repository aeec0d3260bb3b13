/// @file
/// Folders of results, found by a key and by the state of the files that they were made from.
///
/// Which files those are is known only afterwards. So a key leads to a list of files, and the key
/// with those files' stamps leads to an entry. An entry appears whole and never changes. One that
/// is damaged all the same counts as missing, and is replaced.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/toolchain/descriptor.hpp"

namespace ladder::toolchain {

/// Text that changes whenever the file does. Empty for anything but an existing file.
std::string file_stamp(const std::filesystem::path& file);

/// The right to look up one key and fill it. Others who want that key wait, and then find it full.
class CacheSlot {
 public:
  CacheSlot(const std::filesystem::path& cache, const std::vector<std::string>& key);

  /// The entry's folder, or an empty path.
  std::filesystem::path find() const;

  /// Turns `folder`, made from `inputs` since this slot was taken, into the entry and returns it.
  std::filesystem::path store(const std::filesystem::path& folder,
                              const std::vector<std::filesystem::path>& inputs) const;

  /// A place from which `store` can move a folder.
  std::filesystem::path scratch_parent() const { return input_list_.parent_path(); }

 private:
  std::filesystem::path input_list_;
  Descriptor lock_;
};

}  // namespace ladder::toolchain
