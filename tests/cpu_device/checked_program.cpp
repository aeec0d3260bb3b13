#include "tests/cpu_device/checked_program.hpp"

#include <algorithm>
#include <stdexcept>

#include "common/report/text.hpp"
#include "cpu_device/profile_json.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::cpu_device {

namespace fs = std::filesystem;

std::vector<Finding> Outcome::complaints() const {
  std::vector<Finding> found;
  for (const Record& record : records) {
    const auto* finding = std::get_if<Finding>(&record);
    if (finding != nullptr && finding->severity != Severity::advice) found.push_back(*finding);
  }
  return found;
}

std::string Outcome::text() const {
  std::string all = describe_ending(process) + '\n' + process.output;
  for (const Finding& finding : complaints()) all += describe(finding);
  return all;
}

fs::path test_file(const std::string& relative_path) {
  return fs::path(LADDER_SOURCE_DIR) / "tests/cpu_device" / relative_path;
}

std::vector<fs::path> programs_in(const std::string& folder) {
  std::vector<fs::path> programs;
  for (const fs::directory_entry& entry : fs::directory_iterator(test_file(folder))) {
    if (entry.path().extension() == ".cu") programs.push_back(entry.path());
  }
  if (programs.empty()) throw std::runtime_error("no programs in " + folder);
  std::sort(programs.begin(), programs.end());
  return programs;
}

toolchain::Build build_file(const fs::path& source) { return toolchain::build({.source = source}); }

toolchain::Build build_text(const std::string& name, const std::string& text) {
  const fs::path source = fs::path(LADDER_BINARY_DIR) / "tests/made programs" / name;
  write_file(source, text);
  return build_file(source);
}

Outcome run_build(const toolchain::Build& build, const std::vector<std::string>& arguments,
                  std::map<std::string, std::string> environment) {
  if (build.executable.empty()) {
    throw std::runtime_error(build.findings.empty() ? build.unsupported
                                                    : describe(build.findings[0]));
  }
  const ScratchFolder scratch;
  const fs::path records = scratch.path() / "records";
  write_file(records, "");
  environment[records_variable] = records.string();
  Command command{.arguments = arguments, .environment = environment, .limit_seconds = 120};
  command.arguments.insert(command.arguments.begin(), build.executable.string());

  // The test programs do much that nvcc rightly warns of.
  Outcome outcome{run_process(command), {}};
  std::copy_if(build.findings.begin(), build.findings.end(), std::back_inserter(outcome.records),
               [](const Finding& one) { return one.kind != Kind::compile; });
  for (const std::string& line : split_lines(read_file(records))) {
    outcome.records.push_back(parse_record(line).value());
  }
  return outcome;
}

Profile profile_build(const toolchain::Build& build, const std::vector<std::string>& arguments) {
  const ScratchFolder scratch;
  const std::string file = (scratch.path() / "profile.json").string();
  const Outcome outcome = run_build(build, arguments, {{"LADDER_PROFILE", file}});
  if (!outcome.process.succeeded()) throw std::runtime_error(outcome.text());
  return read_profile(file).value();
}

}  // namespace ladder::cpu_device
