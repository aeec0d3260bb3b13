#include "tools/toolchain/job.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "tools/toolchain/cache.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/process.hpp"
#include "tools/toolchain/settings.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;

/// Far more than any honest file needs, even on a crowded machine.
constexpr double tool_limit_seconds = 300;

std::vector<std::string> key_of(const Job& job) {
  std::vector<std::string> key = {job.product};
  key.insert(key.end(), job.headers.begin(), job.headers.end());
  for (const auto& [name, text] : job.texts) key.insert(key.end(), {name, text});
  for (const Arguments& command : job.commands) {
    for (const std::string& argument : command) {
      const std::string file = argument.starts_with('@') ? argument.substr(1) : argument;
      key.insert(key.end(), {argument, file.starts_with('/') ? file_stamp(file) : ""});
    }
  }
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_CCBIN",
                               "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"}) {
    key.push_back(environment_variable(variable));
  }
  return key;
}

ProcessResult run_tool(const Arguments& command, const fs::path& folder) {
  ProcessResult result = run_process({.arguments = command,
                                      .environment = {{"LC_ALL", "C"}},  // Messages are parsed.
                                      .folder = folder,
                                      .limit_seconds = tool_limit_seconds,
                                      .max_output_bytes = 16 << 20});
  const std::string ending = fmt::format("{} {}", command.front(), describe_ending(result));
  if (result.ending == Ending::never_ran || result.ending == Ending::signalled) {
    throw SetupError(ending + ". Check that it runs, or delete the build folder and run `make`.");
  }
  if (!result.succeeded() && result.output.find("Killed signal terminated") != std::string::npos) {
    throw SetupError(
        "The compiler was killed, probably for lack of memory. Free some and try again.");
  }
  if (result.ending == Ending::timed_out) result.output += fmt::format("\nerror: {}\n", ending);
  return result;
}

/// The absolute paths in a rule that a compiler wrote for `make`.
std::vector<fs::path> prerequisites_in(const std::string& rule) {
  std::vector<fs::path> files;
  std::string word;
  for (std::size_t i = 0; i <= rule.size(); ++i) {
    const std::string pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      word += rule[++i];
    } else if (pair.empty() || pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      if (word.starts_with('/')) files.emplace_back(word);
      word.clear();
    } else {
      word += rule[i];
    }
  }
  return files;
}

JobResult run_and_store(const Job& job, const CacheSlot& slot) {
  const ScratchFolder scratch(slot.scratch_parent());
  const fs::path& folder = scratch.path();
  for (const auto& [name, text] : job.texts) write_file(folder / name, text);

  std::string log;
  for (const Arguments& command : job.commands) {
    const ProcessResult result = run_tool(command, folder);
    log += result.output;
    if (result.succeeded()) continue;
    write_file(folder / "room", std::string(1 << 20, ' '));  // Throws if a full disk was the cause.
    return {{}, log};
  }

  const fs::path kept = folder / "kept";
  const fs::path rule = folder / "inputs.d";
  write_file(kept / "log", log);
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    if (name.starts_with(job.product)) fs::rename(file, kept / name);
  }
  std::vector<fs::path> inputs = prerequisites_in(fs::exists(rule) ? read_file(rule) : "");
  std::erase(inputs, job.original);
  return {slot.store(kept, inputs) / job.product, log};
}

}  // namespace

JobResult run_job(const Job& job) {
  const CacheSlot slot(cache_folder(), key_of(job));
  const fs::path entry = slot.find();
  if (entry.empty()) return run_and_store(job, slot);
  return {entry / job.product, read_file(entry / "log")};
}

std::string output_of(const Arguments& command) {
  const ProcessResult result = run_tool(command, {});
  if (result.succeeded()) return result.output;
  throw SetupError(
      fmt::format("{} {}: {}", command.front(), describe_ending(result), one_line(result.output)));
}

}  // namespace ladder::toolchain
