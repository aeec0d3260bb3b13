/// @file
/// Who handed something in.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ladder::classroom {

/// The system of those whom Canvas names only by an anonymous id.
constexpr const char* anonymous_canvas = "anonymous canvas";

/// The id of the team that Moodle makes of all who are in no group.
constexpr const char* moodle_default_group = "0";

/// All of it is printable text on one line.
struct Student {
  std::string name{};
  std::string id{};
  std::string
      system{};       ///< Whose id that is, such as "canvas", "moodle", "gradescope" or "folder".
  std::string key{};  ///< Unique in the class, and safe as a file's name.

  bool operator==(const Student&) const = default;
};

/// `identity` itself if that is safe as a file's name, or else a name made from its hash.
std::string file_name_for(const std::string& identity);

/// `identity` is what tells this student from the others, if that is not `id`.
Student make_student(const std::string& name, const std::string& id, const std::string& system,
                     const std::string& identity = "");

/// The students of both, in the order of their keys.
std::vector<Student> joined_class(const std::vector<Student>& earlier,
                                  const std::vector<Student>& later);

/// One of `earlier` who shows that `later` is another class, by coming from another system.
std::optional<Student> stranger_among(const std::vector<Student>& earlier,
                                      const std::vector<Student>& later);

/// From 1 to `shards`. It depends on nobody else, so a late arrival moves no one from their grade.
int shard_of(const Student& student, int shards);

}  // namespace ladder::classroom
