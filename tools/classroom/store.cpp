#include "tools/classroom/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <set>
#include <utility>

#include "common/report/serialize.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

constexpr const char* manifest_name = "run.json";

fs::path record_name(const Student& student) {
  return fs::path("records") / (student.key + ".json");
}

Descriptor lock_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure || access(folder.c_str(), W_OK) != 0) {
    throw SetupError(
        fmt::format("cannot write in \"{}\"; name a new folder with --out", folder.string()));
  }
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  // Any other failure means a network drive that has no locks.
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw SetupError(
        fmt::format("another run is using \"{}\"; give each its own --out", folder.string()));
  }
  return lock;
}

/// Why `folder` cannot take the run of `manifest`, as the rest of a sentence.
std::string obstacle_in(const fs::path& folder, const Manifest& manifest) {
  const std::optional<Manifest> earlier = load_manifest(folder);
  if (!earlier) return fs::is_empty(folder) ? "" : "already holds other files";
  if (!fs::exists(folder / "records")) return "";
  if (earlier->shard != manifest.shard) return "holds the grades of another shard";
  const std::string difference = difference_between(earlier->terms, manifest.terms);
  if (!difference.empty()) return "holds grades that were made with another " + difference;

  std::set<std::string> keys;
  for (const Student& student : manifest.students) keys.insert(student.key);
  for (const Student& student : earlier->students) {
    if (!keys.contains(student.key))
      return fmt::format("holds another class, which has {}", student.name);
  }
  return "";
}

}  // namespace

std::optional<Manifest> load_manifest(const fs::path& folder) {
  const Json json = Json::load(folder / manifest_name).value_or(Json());
  if (!json.has("terms")) return std::nullopt;
  Manifest manifest{terms_from(json["terms"]), json["shard"].text()};
  for (const Json& student : json["students"].items())
    manifest.students.push_back(student_from(student));
  return manifest;
}

std::optional<Result> load_result(const fs::path& folder, const Student& student) {
  const std::optional<Json> json = Json::load(folder / record_name(student));
  return json ? std::optional(result_from(*json)) : std::nullopt;
}

std::string difference_between(const Terms& one, const Terms& other) {
  if (one.lesson != other.lesson) return "lesson";
  if (one.course_version != other.course_version) return "version of the course";
  if (one.device_kind != other.device_kind) return "kind of device";
  if (one.policy_digest != other.policy_digest) return "course file or seed";
  return one == other ? "" : "maximum score";
}

Store::Store(fs::path folder, const Manifest& manifest)
    : folder_(std::move(folder)), lock_(lock_folder(folder_)) {
  if (const std::string obstacle = obstacle_in(folder_, manifest); !obstacle.empty()) {
    throw SetupError(fmt::format("\"{}\" {}, and was left alone; name a new folder with --out",
                                 folder_.string(), obstacle));
  }
  const Json json = make_report(manifest.terms.device_kind,
                                {{"terms", terms_json(manifest.terms)},
                                 {"shard", manifest.shard},
                                 {"students", Json::array(manifest.students, student_json)}});
  write_file(folder_ / manifest_name, json.line() + '\n');
}

void Store::save(const Result& result) {
  publish(record_name(result.student), result_json(result).line() + '\n');
}

void Store::publish(const fs::path& name, const std::string& text) {
  const std::lock_guard lock(mutex_);
  const fs::path file = folder_ / name;
  if (fs::exists(file)) {
    const std::string earlier = read_file(file);
    if (earlier == text) return;
    for (int number = 1; replaced_folder_.empty(); ++number) {
      const fs::path candidate = folder_ / "replaced" / std::to_string(number);
      if (!fs::exists(candidate)) replaced_folder_ = candidate;
    }
    // A run may write a file twice, and what it found there is what must be kept.
    if (!fs::exists(replaced_folder_ / name)) write_file(replaced_folder_ / name, earlier);
  }
  write_file(file, text);
}

}  // namespace ladder::classroom
