#include <fmt/core.h>

#include <regex>

#include "tools/ladder/commands/commands.hpp"
#include "tools/ladder/course/course.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// Its number and its name must both be new, in the course and in the folder that it joins.
void require_new(const std::string& lesson, const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    std::error_code not_made_yet;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, not_made_yet)) {
      const std::string other = entry.path().filename();
      if (!fs::exists(entry.path() / "lesson.yaml")) continue;
      const std::size_t end = other.find('_');
      if (other.substr(0, end) != lesson.substr(0, 2) && other.substr(end + 1) != lesson.substr(3))
        continue;
      throw toolchain::SetupError(fmt::format(
          "{} has the same number or name as {}; choose another", lesson, entry.path().string()));
    }
  }
}

}  // namespace

int new_command(const Options& options) {
  const fs::path folder = (fs::absolute(options.target) / "").lexically_normal().parent_path();
  const std::string lesson = folder.filename();
  if (!std::regex_match(lesson, std::regex("(?!00)[0-9]{2}_[a-z][a-z0-9_]*"))) {
    throw toolchain::SetupError(fmt::format(
        "a lesson's folder is two digits, `_` and a name in small letters, as in mine/50_scale, "
        "and not \"{}\"",
        lesson));
  }
  const std::string name = lesson.substr(3);
  const fs::path course = toolchain::course_folder();
  require_unused(folder);
  require_new(lesson, {course / "lessons", folder.parent_path()});
  const fs::path sample = course / "tools/ladder/sample_lesson";
  if (!fs::exists(sample))
    throw toolchain::SetupError("a handout has no sample lesson; run this from the whole course");

  const auto renamed = [&](const std::string& text) {
    return std::regex_replace(std::regex_replace(text, std::regex(R"(\bsample\.)"), name + '.'),
                              std::regex(R"(\bNN\b)"), lesson.substr(0, 2));
  };
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(sample)) {
    if (!file.is_regular_file()) continue;
    write_file(folder / renamed(file.path().lexically_relative(sample)), renamed(read_file(file)));
  }
  print(
      fmt::format("{} holds a working lesson, for you to edit. Try it:\n"
                  "  export LADDER_LESSONS=\"{}\"\n  ladder check {} --solution\n",
                  short_path(folder), folder.parent_path().string(), lesson.substr(0, 2)));
  return exit_passed;
}

}  // namespace ladder
