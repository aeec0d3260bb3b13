#include "tools/classroom/student.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <set>

#include "common/report/text.hpp"
#include "tools/classroom/digest.hpp"

namespace ladder::classroom {

std::string file_name_for(const std::string& identity) {
  constexpr std::size_t max_bytes = 120;
  const bool is_safe =
      !identity.empty() && identity.size() <= max_bytes && one_line(identity) == identity &&
      identity.find_first_of(R"(/\:*?"<>|)") == std::string::npos && !identity.starts_with('.');
  return is_safe ? identity : fmt::format("student-{:.16}", sha256_of(identity));
}

Student make_student(const std::string& name, const std::string& id, const std::string& system,
                     const std::string& identity) {
  return {one_line(name), one_line(id), system, file_name_for(identity.empty() ? id : identity)};
}

std::vector<Student> joined_class(const std::vector<Student>& earlier,
                                  const std::vector<Student>& later) {
  std::map<std::string, Student> by_key;
  for (const Student& student : earlier) by_key[student.key] = student;
  for (const Student& student : later) {
    // A folder that is named for a student's id says less of them than their system did.
    if (student.system != "folder" || !by_key.contains(student.key)) by_key[student.key] = student;
  }
  std::vector<Student> students;
  for (const auto& [key, student] : by_key) students.push_back(student);
  return students;
}

std::optional<Student> stranger_among(const std::vector<Student>& earlier,
                                      const std::vector<Student>& later) {
  std::set<std::string> systems = {"folder"};  // A folder may stand in for any system's download.
  for (const Student& student : later) systems.insert(student.system);
  for (const Student& student : earlier) {
    if (systems.size() > 1 && !systems.contains(student.system)) return student;
  }
  return std::nullopt;
}

int shard_of(const Student& student, int shards) {
  return 1 + static_cast<int>(std::hash<std::string>{}(student.key) % shards);
}

}  // namespace ladder::classroom
