#include "tools/classroom/handout/leaks.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <vector>

#include "common/report/text.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::handout {
namespace {

namespace fs = std::filesystem;

// Any two CUDA programs share a line or two, so a passage is several telling lines close together.
constexpr std::size_t least_letters = 25;
constexpr std::size_t passage_lines = 3;
constexpr int passage_span = 20;

/// A shorter seed could be in any file by chance.
constexpr std::size_t least_seed_letters = 8;

std::string essence_of(const std::string& line) {
  std::string essence = line.substr(0, line.find("//"));
  std::erase_if(essence, [](char letter) { return letter == ' ' || letter == '\t'; });
  return essence;
}

/// The telling lines of one private file.
struct Secret {
  fs::path file;
  std::set<std::string> lines{};
};

Secret secret_in(const fs::path& file, const std::string& public_text) {
  Secret secret{file};
  for (const std::string& line : split_lines(read_file(file))) {
    const std::string essence = essence_of(line);
    if (essence.size() >= least_letters && !essence.starts_with("#include"))
      secret.lines.insert(essence);
  }
  for (const std::string& line : split_lines(public_text)) secret.lines.erase(essence_of(line));
  return secret;
}

std::vector<Secret> secrets_of(const Course& course) {
  std::vector<Secret> secrets;
  for (const Lesson& lesson : course.lessons()) {
    const fs::path solution = course.solution_file(lesson);
    for (const fs::path& file : {solution, solution.parent_path() / "README.md"}) {
      if (fs::exists(file)) secrets.push_back(secret_in(file, course.starter_text(lesson)));
    }
  }
  return secrets;
}

/// The line on which the first passage of `secret` ends, or 0.
int find_passage(const std::vector<std::string>& essences, const Secret& secret) {
  std::map<std::string, int> recent;
  int number = 0;
  for (const std::string& essence : essences) {
    ++number;
    if (!secret.lines.contains(essence)) continue;
    recent[essence] = number;
    std::erase_if(recent, [&](const auto& seen) { return seen.second <= number - passage_span; });
    if (recent.size() >= passage_lines) return number;
  }
  return 0;
}

}  // namespace

void require_no_leak(const fs::path& folder, const Course& course,
                     const std::string& private_seed) {
  const std::vector<Secret> secrets = secrets_of(course);
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    const std::string name = file.path().lexically_relative(folder);
    const std::string text = read_file(file);
    if (private_seed.size() >= least_seed_letters && text.find(private_seed) != std::string::npos) {
      throw toolchain::SetupError(
          fmt::format("no handout was made, since {} has the private seed in it; remove it there, "
                      "or choose another",
                      name));
    }
    std::vector<std::string> essences;
    for (const std::string& line : split_lines(text)) essences.push_back(essence_of(line));
    for (const Secret& secret : secrets) {
      if (const int line = find_passage(essences, secret)) {
        throw toolchain::SetupError(
            fmt::format("no handout was made, since {}:{} repeats a passage of {}; remove it there",
                        name, line, secret.file.lexically_relative(course.folder()).string()));
      }
    }
  }
}

}  // namespace ladder::handout
