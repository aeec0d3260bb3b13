#include "tools/classroom/digest.hpp"

#include <fmt/core.h>

#include <random>
#include <set>

#include "tools/toolchain/files.hpp"
#include "tools/toolchain/job.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> files_that_grade(const Course& course, const Lesson& lesson) {
  const fs::path& root = course.folder();
  const fs::path lesson_folder = course.lesson_folder(lesson);
  std::set<fs::path> files = {lesson_folder / "lesson.yaml", course.solution_file(lesson),
                              course.solution_file(lesson).replace_filename("cases.yaml"),
                              root / "tests/lessons" / (lesson.name + ".cpp")};
  for (const fs::path& folder :
       {lesson_folder, root / "common", root / "cpu_device", root / "tests/lessons/support"}) {
    std::error_code not_installed;
    for (const fs::directory_entry& file :
         fs::recursive_directory_iterator(folder, not_installed)) {
      const fs::path extension = file.path().extension();
      if (extension == ".hpp" || extension == ".cpp" || extension == ".h") files.insert(file);
    }
  }
  return files;
}

}  // namespace

std::string sha256_of(const std::string& text) {
  constexpr std::size_t digits = 64;
  const ScratchFolder folder;
  write_file(folder.path() / "text", text);
  return toolchain::output_of({"sha256sum", "--zero", folder.path() / "text"}).substr(0, digits);
}

std::uint64_t seed_for(const std::string& private_seed, const std::string& file_sha256) {
  if (private_seed.empty()) return std::random_device{}();
  return std::stoull(sha256_of(file_sha256 + private_seed).substr(0, 9), nullptr, 16);
}

std::string course_version(const Course& course, const Lesson& lesson) {
  std::string contents;
  for (const fs::path& file : files_that_grade(course, lesson)) {
    if (fs::is_regular_file(file)) contents += read_file(file);
  }
  return fmt::format("{}+{:.12}", LADDER_VERSION, sha256_of(contents));
}

}  // namespace ladder::classroom
