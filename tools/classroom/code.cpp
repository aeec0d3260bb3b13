#include "tools/classroom/code.hpp"

#include <algorithm>
#include <filesystem>

#include "tools/classroom/digest.hpp"
#include "tools/ladder/course/lesson.hpp"

namespace ladder::classroom {

Files Code::files_for(const std::string& lesson) const {
  const std::filesystem::path source_path = path_for(lesson);
  Files files = {{source_path, source}};
  for (const auto& [path, text] : headers)
    files.emplace((source_path.parent_path() / path).lexically_normal(), text);
  return files;
}

std::string Code::path_for(const std::string& lesson) const {
  int levels = 0;
  for (const auto& [path, text] : headers) levels = std::max(levels, levels_climbed_by(path));
  // Two lessons may have different headers of one name.
  std::filesystem::path folder = headers.empty() ? "" : lesson;
  for (int level = 0; level < levels; ++level) folder /= "src";
  return folder / Lesson{.name = lesson}.source_name();
}

std::string Code::sha256() const {
  std::string all = source;
  for (const auto& [path, text] : headers) all += '\0' + path + '\0' + text;
  return sha256_of(all);
}

int levels_climbed_by(const std::string& path) {
  const std::filesystem::path parts = std::filesystem::path(path).lexically_normal();
  return static_cast<int>(std::count(parts.begin(), parts.end(), ".."));
}

}  // namespace ladder::classroom
