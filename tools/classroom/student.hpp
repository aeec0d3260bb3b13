/// @file
/// Who handed something in.
#pragma once

#include <string>

namespace ladder::classroom {

/// All of it is printable text on one line.
struct Student {
  std::string name{};
  std::string id{};
  std::string system{};  ///< Whose id that is: "canvas", "moodle", "gradescope" or "folder".
  std::string key{};     ///< Unique in the class, and safe as a file's name.

  bool operator==(const Student&) const = default;
};

/// `identity` is what tells this student from the others, if that is not `id`.
Student make_student(const std::string& name, const std::string& id, const std::string& system,
                     const std::string& identity = "");

/// From 1 to `shards`. It depends on nobody else, so a late arrival moves no one from their grade.
int shard_of(const Student& student, int shards);

}  // namespace ladder::classroom
