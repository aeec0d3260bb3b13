#include "tools/classroom/store/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "common/report/serialize.hpp"
#include "tools/classroom/store/record_json.hpp"
#include "tools/classroom/store/upgrade.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::SetupError;

constexpr const char* manifest_name = "run.json";
constexpr const char* ledger_name = "entered.json";

fs::path record_name(const Student& student) {
  return fs::path("records") / (student.key + ".json");
}

/// Passes the content of `file`, if there is one, to `read`.
void read_stored(const fs::path& file, const char* remedy,
                 const std::function<void(const Json&)>& read) {
  if (!fs::exists(file)) return;
  try {
    const std::optional<Json> json = Json::load(file);
    if (!json) throw JsonError(file.string() + " is not JSON");
    read(*json);
  } catch (const JsonError& error) {
    throw SetupError(fmt::format("{}; restore the file, or {}", error.what(), remedy));
  }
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
std::string obstacle_in(const GradedFolder& folder, const Manifest& manifest) {
  if (!folder.manifest()) return fs::is_empty(folder.path()) ? "" : "already holds other files";
  if (!fs::exists(folder.path() / "records")) return "";
  const Assignment& before = folder.manifest()->assignment;
  const Assignment& now = manifest.assignment;
  const std::string made_with = "holds grades that were made with ";
  if (folder.manifest()->shard != manifest.shard) return "holds the grades of another shard";
  if (!before.shares_a_step_with(now)) return made_with + "another lesson, " + before.title();
  if (before.device_kind != now.device_kind) return made_with + "another kind of device";
  if (before.has_course_file && !now.has_course_file)
    return made_with + "a course file, which --course must name again";
  if (!before.seed_digest.empty() && before.seed_digest != now.seed_digest)
    return made_with + "another course file or seed, since the seed differs";
  const std::optional<Student> stranger =
      stranger_among(folder.manifest()->students, manifest.students);
  return stranger ? fmt::format("holds another class, which has {} from {}", stranger->name,
                                stranger->system)
                  : "";
}

}  // namespace

GradedFolder::GradedFolder(fs::path path) : path_(std::move(path)) {
  read_stored(path_ / manifest_name, "name another folder", [this](const Json& json) {
    is_old_ = json.has("terms");
    manifest_ = {is_old_ ? upgraded_assignment(json["terms"]) : assignment_from(json["assignment"]),
                 json["shard"].text()};
    for (const Json& student : json["students"].items())
      manifest_->students.push_back(student_from(student));
  });
}

std::optional<StudentRecord> GradedFolder::record_of(const Student& student) const {
  std::optional<StudentRecord> record;
  const char* remedy = "delete it and grade that student's download again";
  read_stored(path_ / record_name(student), remedy, [&](const Json& json) {
    record = is_old_ && !json.has("results")
                 ? upgraded_record(json, manifest_->assignment.lessons.front())
                 : record_from(json);
  });
  return record;
}

bool GradedFolder::has_record_of(const Student& student) const {
  return fs::exists(path_ / record_name(student));
}

Ledger GradedFolder::ledger() const {
  Ledger ledger;
  read_stored(path_ / ledger_name, "delete it and treat every grade as your own",
              [&](const Json& json) { ledger = Ledger(json); });
  // Those releases kept no ledger, but entered every score that they gave.
  if (is_old_ && !fs::exists(path_ / ledger_name) && fs::exists(path_ / "gradebook.csv")) {
    for (const Student& student : manifest_->students) {
      for (const auto& [lesson, result] : record_of(student).value_or(StudentRecord{}).results) {
        if (result.score.points)
          ledger.inherited[student.key] = {*result.score.points, result.score.max_points};
      }
    }
  }
  return ledger;
}

fs::path submission_folder(const Student& student) { return fs::path("submissions") / student.key; }

Store::Store(const fs::path& folder, Manifest manifest)
    : lock_(lock_folder(folder)), contents_(folder), manifest_(std::move(manifest)) {
  if (const std::string obstacle = obstacle_in(contents_, manifest_); !obstacle.empty()) {
    throw SetupError(fmt::format("\"{}\" {}, and was left alone; name a new folder with --out",
                                 folder.string(), obstacle));
  }
  if (fs::exists(folder / "records")) add_earlier_students();
  if (contents_.is_old()) {
    keep_earlier(manifest_name);
    save(contents_.ledger());
    for (const Student& student : contents_.manifest()->students) {
      if (const std::optional<StudentRecord> record = contents_.record_of(student)) save(*record);
    }
  }
  const Json json = make_report(manifest_.assignment.device_kind,
                                {{"assignment", assignment_json(manifest_.assignment)},
                                 {"shard", manifest_.shard},
                                 {"students", Json::array(manifest_.students, student_json)}});
  write_file(folder / manifest_name, json.line() + '\n');
}

/// Those whose files the instructor has deleted leave the class. A shard has only some students'.
void Store::add_earlier_students() {
  std::vector<Student> earlier = contents_.manifest()->students;
  std::erase_if(earlier, [this](const Student& student) {
    return manifest_.shard.empty() && !contents_.has_record_of(student) &&
           !fs::exists(folder() / submission_folder(student));
  });
  manifest_.students = joined_class(earlier, manifest_.students);
}

void Store::save(const StudentRecord& record) {
  publish(record_name(record.student), record_json(record).line() + '\n');
}

void Store::save(const Ledger& ledger) {
  write_file(folder() / ledger_name, ledger.json().line() + '\n');
}

void Store::publish(const fs::path& name, const std::string& text) {
  const std::lock_guard lock(mutex_);
  published_.insert(name);
  const bool is_there = fs::exists(folder() / name);
  if (is_there && read_file(folder() / name) == text) return;
  if (written_.insert(name).second && is_there) keep_earlier(name);
  write_file(folder() / name, text);
}

void Store::retire(const fs::path& name) {
  const std::lock_guard lock(mutex_);
  if (!fs::is_regular_file(folder() / name)) return;
  if (written_.insert(name).second) keep_earlier(name);
  fs::remove(folder() / name);
}

void Store::retire_others_in(const fs::path& subfolder) {
  std::vector<fs::path> others;
  std::error_code no_such_folder;
  for (const auto& file : fs::directory_iterator(folder() / subfolder, no_such_folder)) {
    const fs::path name = subfolder / file.path().filename();
    if (!published_.contains(name)) others.push_back(name);
  }
  for (const fs::path& name : others) retire(name);
}

void Store::keep_earlier(const fs::path& name) {
  for (int number = 1; replaced_folder_.empty(); ++number) {
    const fs::path candidate = folder() / "replaced" / std::to_string(number);
    if (!fs::exists(candidate)) replaced_folder_ = candidate;
  }
  write_file(replaced_folder_ / name, read_file(folder() / name));
}

}  // namespace ladder::classroom
