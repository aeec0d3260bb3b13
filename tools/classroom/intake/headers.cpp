#include "tools/classroom/intake/headers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "common/report/text.hpp"
#include "common/source/source_text.hpp"
#include "common/source/tokens.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_own_headers = 64;
constexpr std::size_t max_includes_in_a_file = 256;
constexpr std::size_t max_path_bytes = 240;

std::vector<fs::path> quoted_includes(const std::string& text) {
  std::vector<fs::path> names;
  const Tokens tokens(without_byte_order_mark(text));
  for (int i = 0; i < tokens.size() && names.size() < max_includes_in_a_file; ++i) {
    const std::string_view name = tokens[i + 2].text;
    if (tokens.directive_at(i) == "include" && name.size() > 2 && name[0] == '"' && name[1] != '/')
      names.emplace_back(name.substr(1, name.size() - 2));
  }
  return names;
}

std::optional<std::string> course_header(const fs::path& name, const Lesson& lesson) {
  for (const fs::path& folder : toolchain::include_folders(lesson.name)) {
    if (auto text = read_source(folder / name)) return text;
  }
  return std::nullopt;
}

fs::path place_in_submission(const Upload& upload) { return join(upload.item.parts, "/"); }

/// The newest uploads at `place`, or if there are none and `anywhere`, of its name.
std::vector<const Upload*> uploads_at(const fs::path& place, bool anywhere,
                                      const Portfolio& portfolio) {
  std::vector<const Upload*> found;
  for (const Upload& upload : portfolio.uploads) {
    const Item& item = upload.item;
    if (!item.parts.empty() && !item.is_folder && item.parts.back() == place.filename())
      found.push_back(&upload);
  }
  const auto is_elsewhere = [&](const Upload* each) { return place_in_submission(*each) != place; };
  if (!anywhere || !std::all_of(found.begin(), found.end(), is_elsewhere))
    std::erase_if(found, is_elsewhere);
  std::int64_t newest = 0;
  for (const Upload* each : found) newest = std::max(newest, each->revision);
  std::erase_if(found, [&](const Upload* each) { return each->revision < newest; });
  return found;
}

/// Why no one of `candidates` can be taken, as the rest of a sentence.
std::string obstacle_among(const std::vector<const Upload*>& candidates) {
  const Item& item = candidates.front()->item;
  for (const Upload* other : candidates) {
    if (other->item.bytes != item.bytes) return "is one of several of that name that differ";
  }
  if (!item.refusal.empty() || !item.omission.empty()) return item.refusal + item.omission;
  if (!item.bytes) return "must be named like a header, with .cuh, .hpp or .h";
  return item.bytes->find('\0') == std::string::npos ? "" : "must be saved as UTF-8";
}

/// Whether a file system can hold them all: no path is too long, or leads through another file.
bool can_be_laid_out(const Files& files) {
  return std::all_of(files.begin(), files.end(), [&](const auto& file) {
    const auto inside = files.lower_bound(file.first + '/');
    return file.first.size() <= max_path_bytes &&
           (inside == files.end() || !inside->first.starts_with(file.first + '/'));
  });
}

}  // namespace

OwnHeaders own_headers_of(const Upload& answer, const Portfolio& portfolio, const Lesson& lesson) {
  OwnHeaders headers;
  std::deque<std::pair<const Upload*, fs::path>> waiting = {{&answer, lesson.source_name()}};
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto [includer, includers_path] = waiting.front();
    for (const fs::path& name : quoted_includes(*includer->item.bytes)) {
      const fs::path path = (includers_path.parent_path() / name).lexically_normal();
      if (headers.files.contains(path) || path == lesson.source_name()) continue;
      const std::optional<std::string> courses = course_header(name, lesson);
      const std::vector<const Upload*> found =
          uploads_at((place_in_submission(*includer).parent_path() / name).lexically_normal(),
                     !courses, portfolio);
      if (found.empty()) continue;

      std::string obstacle = obstacle_among(found);
      if (headers.files.size() == max_own_headers)
        obstacle = fmt::format("is past the limit of {} headers", max_own_headers);
      if (!obstacle.empty()) {
        return {.problem = one_line(fmt::format("Split: {} includes {}, which {}.",
                                                includer->path(), found[0]->path(), obstacle))};
      }
      if (*found[0]->item.bytes == courses) continue;
      headers.files[path] = *found[0]->item.bytes;
      headers.paths.insert(found[0]->path());
      waiting.emplace_back(found[0], path);
    }
  }
  if (can_be_laid_out(Code{.headers = headers.files}.files_for(lesson.name))) return headers;
  return {.problem =
              fmt::format("Split: {} includes a path that no file can have.", answer.path())};
}

}  // namespace ladder::classroom
