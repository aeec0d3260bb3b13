#include "tools/classroom/intake/clone.hpp"

#include <algorithm>
#include <vector>

namespace ladder::classroom {
namespace {

using Parts = std::vector<std::string>;

/// The folders that lead to each clone. Only the course has a `lessons/*/lesson.yaml`.
std::set<Parts> roots_of_clones(const Portfolio& portfolio) {
  std::set<Parts> roots;
  for (const Upload& upload : portfolio.uploads) {
    const Parts& parts = upload.item.parts;
    if (parts.size() >= 3 && parts.back() == "lesson.yaml" && parts.end()[-3] == "lessons")
      roots.emplace(parts.begin(), parts.end() - 3);
  }
  return roots;
}

bool is_course_file(const Parts& path_in_clone, const std::set<std::string>& other_lessons) {
  static const std::set<std::string> machinery = {"build",     "build-lint", "cmake",
                                                  "common",    "cpu_device", "scripts",
                                                  "solutions", "tests",      "tools"};
  if (path_in_clone.size() < 2) return false;
  if (path_in_clone[0] != "lessons") return machinery.contains(path_in_clone[0]);
  return other_lessons.contains(path_in_clone[1]) ||
         (path_in_clone.size() > 2 && path_in_clone[2] == "check");
}

}  // namespace

void mark_course_files(Portfolio& portfolio, const std::set<std::string>& other_lessons) {
  for (const Parts& root : roots_of_clones(portfolio)) {
    for (Upload& upload : portfolio.uploads) {
      const Parts& parts = upload.item.parts;
      const auto [in_root, rest] =
          std::mismatch(root.begin(), root.end(), parts.begin(), parts.end());
      if (in_root == root.end() && is_course_file({rest, parts.end()}, other_lessons))
        upload.item.is_the_courses = true;
    }
  }
}

}  // namespace ladder::classroom
