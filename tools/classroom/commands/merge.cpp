#include <fmt/core.h>

#include "tools/classroom/commands/class_gradebook.hpp"
#include "tools/classroom/commands/class_reports.hpp"
#include "tools/classroom/marks.hpp"
#include "tools/classroom/registrar.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using classroom::GradedFolder;
using classroom::Manifest;
using classroom::Result;
using classroom::StudentRecord;
using toolchain::SetupError;

/// What the shards in `folders` set out to do together.
Manifest common_manifest(const std::vector<GradedFolder>& folders) {
  Manifest common;
  for (const GradedFolder& folder : folders) {
    if (!folder.manifest()) {
      throw SetupError(fmt::format("\"{}\" is not the --out folder of a `ladder grade`",
                                   folder.path().string()));
    }
    const Manifest& manifest = *folder.manifest();
    common.assignment = folders.front().manifest()->assignment;
    const std::string difference = stranger_among(common.students, manifest.students)
                                       ? "class"
                                       : difference_between(common.assignment, manifest.assignment);
    if (!difference.empty()) {
      throw SetupError(fmt::format("\"{}\" was graded with another {} than \"{}\"; grade it again",
                                   folder.path().string(), difference,
                                   folders.front().path().string()));
    }
    common.students = joined_class(common.students, manifest.students);
  }
  return common;
}

/// A student's record, and for each of its files the folder that has it byte for byte.
struct Gathered {
  StudentRecord record;
  std::map<fs::path, fs::path> origins{};
};

/// A score beats a result without one, and an answer beats the lack of one.
bool is_better(const Result& result, const Result& best, const StudentRecord& record,
               const GradedFolder& folder) {
  const auto rank = [](const Result& each) {
    return std::pair(
        each.answer.status != classroom::missing && each.answer.status != classroom::not_graded,
        each.score.points.has_value());
  };
  const bool differs =
      best.score.points != result.score.points || best.answer.sha256 != result.answer.sha256;
  if (rank(result) == std::pair(true, true) && rank(best) == rank(result) && differs) {
    throw SetupError(
        fmt::format("\"{}\" and an earlier folder have different grades for {}; leave one out",
                    folder.path().string(), record.student.name));
  }
  return rank(result) >= rank(best);
}

Gathered gather(const classroom::Student& student, const std::vector<GradedFolder>& folders) {
  Gathered all{{student}};
  for (const GradedFolder& folder : folders) {
    const StudentRecord record = folder.record_of(student).value_or(StudentRecord{});
    for (const auto& [lesson, result] : record.results) {
      const auto best = all.record.results.find(lesson);
      if (best != all.record.results.end() && !is_better(result, best->second, record, folder))
        continue;
      all.record.results[lesson] = result;
      if (!result.answer.code) continue;
      for (const auto& [path, text] : result.answer.code->files_for(lesson))
        all.origins[path] = folder.path();
    }
    for (const classroom::Writing& writing : record.writings) {
      keep_writing(writing, all.record);
      if (!writing.kept_as.empty()) all.origins[writing.kept_as] = folder.path();
    }
    for (const std::string& hash : record.seen_writings) all.record.seen_writings.push_back(hash);
  }
  return all;
}

void save_gathered(Gathered& gathered, classroom::Store& store) {
  StudentRecord& record = gathered.record;
  if (record.results.empty()) record = store.contents().record_of(record.student).value_or(record);
  for (const classroom::Terms& terms : store.manifest().assignment.lessons) {
    record.results.try_emplace(
        terms.lesson,
        unseen_result(
            terms, "Not graded: the shard that has this student is unfinished, or was not named."));
  }
  store.save(record);
  for (const auto& [path, folder] : gathered.origins) {
    const fs::path name = submission_folder(record.student) / path;
    if (fs::is_regular_file(folder / name)) store.publish(name, read_file(folder / name));
  }
}

/// The instructor's marks, and what is known of the gradebook, come along with the grades.
void adopt_instructors_work(const std::vector<GradedFolder>& folders, classroom::Store& store) {
  classroom::Marks marks(store.folder() / classroom::marks_name);
  for (const GradedFolder& folder : folders) {
    marks.adopt(classroom::Marks(folder.path() / classroom::marks_name));
    if (!store.contents().ledger().is_empty() || folder.ledger().is_empty()) continue;
    store.save(folder.ledger());
    for (const char* name : {gradebook_name, groups_name}) {
      if (fs::exists(folder.path() / name)) store.publish(name, read_file(folder.path() / name));
    }
  }
  store.publish(classroom::marks_name, marks.text());
}

}  // namespace

int merge_command(const Options& options) {
  const std::vector<GradedFolder> folders(options.shard_folders.begin(),
                                          options.shard_folders.end());
  const Manifest manifest = common_manifest(folders);
  check_instructors_files(options, manifest.students);
  std::map<std::string, Gathered> gathered;
  for (const classroom::Student& student : manifest.students)
    gathered.emplace(student.key, gather(student, folders));

  classroom::Store store(options.out, manifest);
  adopt_instructors_work(folders, store);
  std::vector<StudentRecord> records;
  for (const classroom::Student& student : store.manifest().students) {
    Gathered& each = gathered.try_emplace(student.key, Gathered{{student}}).first->second;
    save_gathered(each, store);
    records.push_back(std::move(each.record));
  }
  return report_class(options, records, store);
}

}  // namespace ladder
