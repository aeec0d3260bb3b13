#include "tools/classroom/digest.hpp"

#include <random>
#include <set>

#include "tools/toolchain/files.hpp"
#include "tools/toolchain/job.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

/// The folder's `.cu` file is somebody's work, and its page and its program decide no grade.
std::set<fs::path> files_that_grade(const fs::path& lesson_folder) {
  static const std::set<fs::path> code = {".cpp", ".hpp", ".cu", ".cuh", ".h", ".yaml"};
  std::set<fs::path> files = {lesson_folder / "lesson.yaml"};
  for (const fs::directory_entry& file : fs::directory_iterator(lesson_folder)) {
    if (file.path().extension() == ".hpp") files.insert(file);
  }
  std::error_code no_such_folder;
  for (const fs::directory_entry& file :
       fs::recursive_directory_iterator(lesson_folder / "check", no_such_folder)) {
    if (code.contains(file.path().extension())) files.insert(file);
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

std::string short_digest(const std::string& text) { return sha256_of(text).substr(0, 12); }

std::string version_of(const fs::path& lesson_folder, const fs::path& solution) {
  std::string contents;
  for (const fs::path& file : {solution, solution.parent_path() / "cases.yaml"}) {
    if (fs::is_regular_file(file)) contents += read_file(file);
  }
  for (const fs::path& file : files_that_grade(lesson_folder)) contents += read_file(file);
  return LADDER_VERSION "+" + short_digest(contents);
}

}  // namespace ladder::classroom
