#include "tools/classroom/student.hpp"

#include <fmt/core.h>

#include <functional>

#include "common/report/text.hpp"
#include "tools/classroom/digest.hpp"

namespace ladder::classroom {
namespace {

std::string file_name_for(const std::string& identity) {
  constexpr std::size_t max_bytes = 120;
  const bool is_safe =
      !identity.empty() && identity.size() <= max_bytes && one_line(identity) == identity &&
      identity.find_first_of(R"(/\:*?"<>|)") == std::string::npos && !identity.starts_with('.');
  return is_safe ? identity : fmt::format("student-{:.16}", sha256_of(identity));
}

}  // namespace

Student make_student(const std::string& name, const std::string& id, const std::string& system,
                     const std::string& identity) {
  return {one_line(name), one_line(id), system, file_name_for(identity.empty() ? id : identity)};
}

int shard_of(const Student& student, int shards) {
  return 1 + static_cast<int>(std::hash<std::string>{}(student.key) % shards);
}

}  // namespace ladder::classroom
