#include <fmt/core.h>

#include "tools/classroom/commands/class_reports.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

using classroom::Manifest;
using classroom::Result;
using toolchain::SetupError;

/// What the shards in `folders` set out to do together.
Manifest common_manifest(const std::vector<std::string>& folders) {
  std::optional<Manifest> common;
  for (const std::string& folder : folders) {
    const std::optional<Manifest> manifest = classroom::load_manifest(folder);
    if (!manifest)
      throw SetupError(fmt::format("\"{}\" is not the --out folder of a `ladder grade`", folder));
    if (!common) common = manifest;
    const std::string difference = manifest->students != common->students
                                       ? "class"
                                       : difference_between(common->terms, manifest->terms);
    if (!difference.empty()) {
      throw SetupError(fmt::format("\"{}\" was graded with another {} than \"{}\"; grade it again",
                                   folder, difference, folders.front()));
    }
  }
  common->shard.clear();
  return *common;
}

/// A score beats a row without one.
Result find_result(const classroom::Student& student, const std::vector<std::string>& folders,
                   const classroom::Terms& terms) {
  Result best{
      .student = student,
      .max_score = terms.max_score,
      .reasons = {"Not graded: the shard that has this student is unfinished, or was not named."}};
  std::string best_folder;
  for (const std::string& folder : folders) {
    const std::optional<Result> result = classroom::load_result(folder, student);
    if (!result || (best.score && !result->score)) continue;
    if (best.score && (best.score != result->score || best.sha256 != result->sha256)) {
      throw SetupError(fmt::format("\"{}\" and \"{}\" have different grades for {}; leave one out",
                                   best_folder, folder, student.name));
    }
    best = *result;
    best_folder = folder;
  }
  return best;
}

/// Only the shards have each file byte for byte.
void copy_submissions(const std::vector<std::string>& folders, const std::vector<Result>& results,
                      classroom::Store& store) {
  for (const Result& result : results) {
    const std::filesystem::path name = std::filesystem::path("submissions") / result.student.key;
    for (const std::string& folder : folders) {
      std::error_code in_another_shard;
      for (const auto& file :
           std::filesystem::directory_iterator(folder / name, in_another_shard)) {
        if (file.is_regular_file()) store.publish(name / file.path().filename(), read_file(file));
      }
    }
  }
}

}  // namespace

int merge_command(const Options& options) {
  const Manifest manifest = common_manifest(options.shard_folders);
  const std::optional<classroom::Gradebook> gradebook = open_gradebook(options, manifest.students);
  std::vector<Result> results;
  for (const classroom::Student& student : manifest.students)
    results.push_back(find_result(student, options.shard_folders, manifest.terms));

  classroom::Store store(options.out, manifest);
  for (const Result& result : results) store.save(result);
  copy_submissions(options.shard_folders, results, store);
  return report_class(store, manifest.terms, results, gradebook);
}

}  // namespace ladder
