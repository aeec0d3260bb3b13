#include "common/device/host_memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>

namespace ladder::device {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// The number after `key` at the start of a line, or `otherwise`.
std::int64_t read_number(const std::string& path, const std::string& key, std::int64_t otherwise) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    char* end = nullptr;
    const std::int64_t number = std::strtoll(&line[key.size()], &end, 10);
    return end == &line[key.size()] ? otherwise : number;
  }
  return otherwise;
}

/// The two versions of control groups keep the same figures under different names.
struct GroupFiles {
  const char* membership;  ///< What precedes the group's path in /proc/self/cgroup.
  const char* mount;
  const char* limit;
  const char* usage;
  const char* reclaimable;  ///< Cached files count as usage, but give way.
};

constexpr GroupFiles version_1 = {":memory:", "/sys/fs/cgroup/memory", "/memory.limit_in_bytes",
                                  "/memory.usage_in_bytes", "total_inactive_file "};
constexpr GroupFiles version_2 = {"0::", "/sys/fs/cgroup", "/memory.max", "/memory.current",
                                  "inactive_file "};

std::string own_group(const std::string& root, const std::string& membership) {
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    const std::size_t found = line.find(membership + '/');
    if (found != std::string::npos) return line.substr(found + membership.size());
  }
  return "";
}

std::int64_t room_in_group(const std::string& folder, const GroupFiles& files) {
  const std::int64_t used = read_number(folder + files.usage, "", 0) -
                            read_number(folder + "/memory.stat", files.reclaimable, 0);
  return read_number(folder + files.limit, "", unlimited) - std::max<std::int64_t>(used, 0);
}

std::int64_t room_in_groups(const std::string& root, const GroupFiles& files) {
  const std::string mount = root + files.mount;
  std::int64_t room = room_in_group(mount, files);
  for (std::string group = own_group(root, files.membership); !group.empty();
       group.erase(group.rfind('/'))) {
    room = std::min(room, room_in_group(mount + group, files));
  }
  return room;
}

}  // namespace

std::int64_t available_host_bytes(const std::string& root) {
  const std::int64_t kibibytes =
      read_number(root + "/proc/meminfo", "MemAvailable:", unlimited / 1024);
  const std::int64_t room = std::min(
      {kibibytes * 1024, room_in_groups(root, version_1), room_in_groups(root, version_2)});
  return std::max<std::int64_t>(room, 0);
}

}  // namespace ladder::device
