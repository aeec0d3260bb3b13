#include "tools/toolchain/seal.hpp"

#include <fmt/core.h>

#include <fstream>
#include <functional>
#include <set>
#include <string>

#include "tools/toolchain/cache.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr const char* seal_name = "seal";

/// Every verdict would wait while a precompiled header was read, so a file that large is known by
/// its stamp, which any write changes.
constexpr std::uintmax_t max_hashed_bytes = 4 << 20;

std::string mark_of(const fs::path& file) {
  const std::uintmax_t size = fs::file_size(file);
  if (size > max_hashed_bytes) return file_stamp(file);
  std::string bytes(size, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size));
  const bool can_run = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return fmt::format("{:016x} {} {}", std::hash<std::string>{}(bytes), size, can_run);
}

std::string inventory_of(const fs::path& folder) {
  std::set<fs::path> in_order;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) in_order.insert(file);
  in_order.erase(folder / seal_name);
  std::string inventory;
  for (const fs::path& file : in_order) {
    inventory += fmt::format("{} {}\n", file.filename().string(), mark_of(file));
  }
  return inventory;
}

}  // namespace

void seal(const fs::path& folder) { write_file(folder / seal_name, inventory_of(folder)); }

bool is_intact(const fs::path& folder) {
  try {
    const std::string sealed = read_file(folder / seal_name);
    return !sealed.empty() && sealed == inventory_of(folder);
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

}  // namespace ladder::toolchain
