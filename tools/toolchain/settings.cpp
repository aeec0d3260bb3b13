#include "tools/toolchain/settings.hpp"

#include <cstdlib>
#include <filesystem>
#include <map>

#include "common/report/text.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;
using Settings = std::map<std::string, std::vector<std::string>>;

Settings load_settings() {
  const fs::path folder = library_folder();
  const fs::path file = folder / "ladder.conf";
  if (!fs::exists(file)) {
    throw SetupError(file.string() + " is missing. Run `make`, and use the programs in build/bin.");
  }
  const std::string placeholder = "${lib}";
  Settings settings;
  for (const std::string& line : split_lines(read_file(file))) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) continue;
    std::string value = line.substr(equals + 1);
    const std::size_t at = value.find(placeholder);
    if (at != std::string::npos) value.replace(at, placeholder.size(), folder);
    if (!value.empty()) settings[line.substr(0, equals)].push_back(value);
  }
  return settings;
}

const Settings& loaded_settings() {
  static const Settings settings = load_settings();
  return settings;
}

fs::path personal_cache() {
  const fs::path caches = environment_variable("XDG_CACHE_HOME");
  if (caches.is_absolute()) return caches / "cuda-ladder";
  const fs::path home = environment_variable("HOME");
  if (home.empty()) throw SetupError("HOME is not set; name a folder in LADDER_CACHE.");
  return home / ".cache" / "cuda-ladder";
}

}  // namespace

fs::path library_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

std::vector<std::string> all_setting_values() {
  std::vector<std::string> all;
  for (const auto& [key, values] : loaded_settings())
    all.insert(all.end(), values.begin(), values.end());
  return all;
}

std::vector<std::string> setting_list(const std::string& key) {
  const Settings& settings = loaded_settings();
  const auto found = settings.find(key);
  return found == settings.end() ? std::vector<std::string>() : found->second;
}

std::string setting(const std::string& key) {
  const std::vector<std::string> values = setting_list(key);
  return values.empty() ? "" : values.front();
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string name_of(Device device) { return device == Device::cpu ? "cpu" : "gpu"; }

std::string why_unavailable(Device device) { return setting(name_of(device) + ".off"); }

void require_available(Device device) {
  const std::string cause = why_unavailable(device);
  if (cause.empty()) return;
  throw SetupError((device == Device::cpu ? "The CPU device is off: " : "The GPU build is off: ") +
                   cause + ".");
}

std::string why_lesson_is_off(const std::string& lesson) { return setting("off." + lesson); }

void require_lesson_on(const std::string& lesson) {
  const std::string cause = why_lesson_is_off(lesson);
  if (!cause.empty()) throw SetupError("Lesson " + lesson + " is off: " + cause + ".");
}

fs::path course_folder() { return fs::weakly_canonical(setting("course")); }

fs::path own_lessons_folder() {
  const fs::path folder = environment_variable("LADDER_LESSONS");
  return folder.empty() ? folder : fs::weakly_canonical(fs::absolute(folder));
}

bool is_own_lesson(const std::string& lesson) {
  const fs::path own = own_lessons_folder();
  return !own.empty() && !lesson.empty() && fs::is_directory(own / lesson);
}

fs::path lesson_folder(const std::string& lesson, const fs::path& course) {
  return (is_own_lesson(lesson) ? own_lessons_folder() : course / "lessons") / lesson;
}

fs::path solution_folder(const std::string& lesson, const fs::path& course) {
  return is_own_lesson(lesson) ? lesson_folder(lesson) / "solution" : course / "solutions" / lesson;
}

std::vector<fs::path> include_folders(const std::string& lesson) {
  if (lesson.empty()) return {course_folder()};
  std::vector<fs::path> folders = {course_folder(), lesson_folder(lesson)};
  for (const std::string& folder : setting_list("include." + lesson)) folders.emplace_back(folder);
  return folders;
}

fs::path cache_folder() {
  fs::path folder = environment_variable("LADDER_CACHE");
  if (folder.empty()) folder = setting("cache");
  if (folder.empty()) folder = personal_cache();
  return fs::weakly_canonical(fs::absolute(folder));
}

}  // namespace ladder::toolchain
