#include "tools/toolchain/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "common/report/text.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/seal.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;

/// A key has three files, and the cache has 16 shelves: about 500 keys stay.
constexpr std::size_t files_kept_per_shelf = 96;
constexpr std::chrono::hours min_age_to_evict{6};

/// 128-bit FNV-1a. It tells honest inputs apart, and is no defence against a forger.
std::string hash_of(const std::vector<std::string>& parts) {
  __extension__ using Wide = unsigned __int128;
  constexpr Wide prime = (Wide{1} << 88) + 0x13b;
  Wide hash = (Wide{0x6c62272e07bb0142} << 64) + 0x62b821756295c58d;
  for (const std::string& part : parts) {
    for (const char byte : part) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
    hash = (hash ^ part.size()) * prime;
  }
  return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(hash),
                     static_cast<std::uint64_t>(hash >> 64));
}

fs::path input_list_for(const fs::path& cache, const std::vector<std::string>& key) {
  const std::string hash = hash_of(key);
  return cache / hash.substr(0, 1) / hash;
}

fs::path with_its_shelf(const fs::path& input_list) {
  fs::create_directories(input_list.parent_path());
  return input_list;
}

fs::path entry_for(const fs::path& input_list, std::vector<std::string> input_names) {
  for (std::string& name : input_names) name += file_stamp(name);
  return fmt::format("{}-{}", input_list.string(), hash_of(input_names));
}

/// When the file last changed in any way, in nanoseconds. Unlike its modification time, this
/// cannot be set back. 0 for anything but an existing file.
std::int64_t change_time(const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
}

/// Marks a file or folder as just used. Returns whether it exists.
bool touch(const fs::path& path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

/// Another process may be evicting too, so a file that has vanished is no error.
void evict_least_recently_used(const fs::path& shelf) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& file : fs::directory_iterator(shelf)) {
    files.emplace_back(file.last_write_time(ignored), file.path());
  }
  if (files.size() <= files_kept_per_shelf) return;
  std::sort(files.begin(), files.end());
  files.resize(files.size() - files_kept_per_shelf);
  const fs::file_time_type now = fs::file_time_type::clock::now();
  for (const auto& [last_use, path] : files) {
    const bool vanished = last_use == fs::file_time_type::min();
    if (!vanished && last_use < now - min_age_to_evict) fs::remove_all(path, ignored);
  }
}

fs::path lock_beside(const fs::path& input_list) { return input_list.string() + ".lock"; }

}  // namespace

std::string file_stamp(const fs::path& file) {
  const std::int64_t changed = change_time(file);
  std::error_code ignored;
  return changed == 0 ? "" : fmt::format("{} {}", changed, fs::file_size(file, ignored));
}

CacheSlot::CacheSlot(const fs::path& cache, const std::vector<std::string>& key)
    : input_list_(with_its_shelf(input_list_for(cache, key))),
      lock_(open(lock_beside(input_list_).c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
  // Some network drives have no locks. Work may then be done twice, which does no harm.
  TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_EX));
  touch(lock_beside(input_list_));
}

fs::path CacheSlot::find() const {
  if (!touch(input_list_)) return {};
  const fs::path entry = entry_for(input_list_, split_lines(read_file(input_list_)));
  return touch(entry) && is_intact(entry) ? entry : fs::path();
}

fs::path CacheSlot::store(const fs::path& folder, const std::vector<fs::path>& inputs) const {
  const std::int64_t started = change_time(lock_beside(input_list_));
  const bool settled = std::all_of(inputs.begin(), inputs.end(), [&](const fs::path& input) {
    return 0 < change_time(input) && change_time(input) <= started;
  });
  // If an input has changed or gone meanwhile, nobody knows which version was read: file the
  // result under a name that no search will find.
  const std::vector<std::string> names(inputs.begin(), inputs.end());
  fs::path entry = entry_for(input_list_, settled ? names : std::vector{folder.string()});

  seal(folder);
  if (fs::exists(entry) && !is_intact(entry)) fs::remove_all(entry);
  std::error_code failure;
  fs::rename(folder, entry, failure);
  if (!fs::exists(entry)) throw fs::filesystem_error("cannot add to the cache", entry, failure);
  if (settled) write_file(input_list_, join(names, "\n"));
  evict_least_recently_used(input_list_.parent_path());
  return entry;
}

}  // namespace ladder::toolchain
