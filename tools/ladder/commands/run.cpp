#include <fmt/core.h>

#include "common/report/serialize.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/commands/program.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {
namespace {

/// The words that go before a program's own, to stop it at `line` of `file`. None for line 0.
std::vector<std::string> debugger_arguments(const std::filesystem::path& file, int line) {
  if (line == 0) return {};
  const std::filesystem::path gdb = find_program("gdb");
  if (gdb.empty()) throw toolchain::SetupError("--break needs gdb; install the package gdb");
  const std::string stop =
      fmt::format("break -source \"{}\" -line {}", file.filename().string(), line);
  return {gdb, "-q", "-ex", stop, "-ex", "run", "--args"};
}

/// gdb can see into a kernel only on the CPU device.
Options with_device_for_debugger(Options options) {
  if (options.break_line == 0) return options;
  if (options.device == DeviceChoice::gpu) {
    throw toolchain::SetupError("--break works on the CPU device; leave out `--device gpu`");
  }
  options.device = DeviceChoice::cpu;
  return options;
}

std::string parting_note(const Trial& trial, const Machine& machine) {
  if (machine.on_gpu())
    return "A GPU runs it unchecked. `--device cpu` looks for races and memory errors.\n";
  const bool is_clean = trial.verdict == Verdict::passed && trial.findings.empty();
  return is_clean ? "The CPU device found no fault.\n" : "";
}

}  // namespace

int run_command(const Options& options) {
  const Course course = open_course();
  const ProgramSource source = find_program_source(course, options);
  const Machine machine = prepare_machine(with_device_for_debugger(options));
  std::vector<std::string> arguments = debugger_arguments(source.file, options.break_line);
  print(device_line(machine));

  const toolchain::Build build = build_program(source, machine.device);
  arguments.push_back(build.executable);
  const Trial trial =
      try_program(build, machine.device,
                  {.arguments = arguments + options.program_arguments, .interactive = true});
  const bool ran_plain_file =
      source.lesson == nullptr && options.break_line == 0 && !build.executable.empty();
  const std::string report =
      trial_text(trial) + (ran_plain_file ? parting_note(trial, machine) : "");
  if (!report.empty()) print('\n' + report);

  if (!options.json.empty()) {
    make_report(machine.name, {{"passed", trial.verdict == Verdict::passed},
                               {"reason", trial.reason},
                               {"findings", to_json(trial.findings)},
                               {"measurements", to_json(trial.measurements)}})
        .save(options.json);
  }
  return exit_status_of(trial);
}

}  // namespace ladder
