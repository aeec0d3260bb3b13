#include "tools/ladder/course/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace ladder {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

constexpr std::size_t number_digits = 2;

bool starts_with_number(const std::string& name) {
  return name.find_first_not_of("0123456789") == number_digits && name[number_digits] == '_';
}

/// The part after the number also names the lesson's files.
bool is_lesson_name(const std::string& name) {
  const auto fits = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
  return starts_with_number(name) && name.size() > number_digits + 1 &&
         std::all_of(name.begin(), name.end(), fits);
}

std::vector<fs::path> own_lesson_folders() {
  const fs::path own = toolchain::own_lessons_folder();
  if (own.empty()) return {};
  if (!fs::is_directory(own) || fs::exists(own / "lesson.yaml")) {
    throw SetupError(fmt::format(
        "LADDER_LESSONS is {}; it must name a folder that holds lessons' folders", own.string()));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(own)) {
    const fs::path file = entry.path() / "lesson.yaml";
    if (entry.is_directory() && starts_with_number(entry.path().filename()) && !fs::exists(file)) {
      throw SetupError(fmt::format("{} is missing; every lesson has one", file.string()));
    }
  }
  return lesson_folders_in(own);
}

/// Commands and graders find a lesson by its number, and by the name of its file.
void require_distinct(const std::vector<fs::path>& folders) {
  std::map<std::string, fs::path> owners;
  for (const fs::path& folder : folders) {
    const Lesson lesson{.name = folder.filename()};
    for (const std::string& claim :
         {fmt::format("the number {}", lesson.number()), "the file " + lesson.source_name()}) {
      const auto [owner, is_new] = owners.emplace(claim, folder);
      if (is_new) continue;
      throw SetupError(fmt::format("two lessons have {}: {} and {}; rename one", claim,
                                   owner->second.string(), folder.string()));
    }
  }
}

}  // namespace

std::vector<fs::path> lesson_folders_in(const fs::path& parent) {
  std::vector<fs::path> folders;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, unreadable)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || !fs::exists(entry.path() / "lesson.yaml")) continue;
    if (!is_lesson_name(name)) {
      throw SetupError(fmt::format(
          "{} is badly named; a lesson's folder is two digits, `_`, and then letters, digits or "
          "`_`, as in 12_scan",
          entry.path().string()));
    }
    folders.push_back(entry);
  }
  return folders;
}

std::vector<Lesson> load_lessons(const fs::path& course) {
  std::vector<fs::path> folders = lesson_folders_in(course / "lessons");
  if (folders.empty()) {
    throw SetupError(
        fmt::format("no lessons in {}; restore that folder", (course / "lessons").string()));
  }
  for (const fs::path& own : own_lesson_folders()) folders.push_back(own);
  std::stable_sort(folders.begin(), folders.end(), [](const fs::path& one, const fs::path& other) {
    return one.filename() < other.filename();
  });
  require_distinct(folders);

  std::vector<Lesson> lessons;
  for (const fs::path& folder : folders) lessons.push_back(load_lesson(folder.filename(), course));
  return lessons;
}

}  // namespace ladder
