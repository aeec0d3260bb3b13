#include "tools/classroom/isolation/sandbox.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "common/report/text.hpp"
#include "tools/ladder/grading/machine.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::Arguments;
using toolchain::operator+;  // NOLINT(misc-unused-using-decls): the check misses operators.

constexpr uid_t nobody = 65534;

/// Only what compilers and CUDA need is passed on. The rest may hold the instructor's passwords.
Arguments clean_environment(const Command& command) {
  const Arguments kept = {
      "PATH=", "CPATH=",  "CPLUS_INCLUDE_PATH=", "LIBRARY_PATH=", "LD_", "CUDA_",
      "NVCC_", "NVIDIA_", "OMP_NUM_THREADS="};
  Arguments words = {"env", "--ignore-environment", "HOME=" + command.folder.string(),
                     "TMPDIR=" + command.folder.string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const auto matches = [&](const std::string& start) { return variable.starts_with(start); };
    if (std::any_of(kept.begin(), kept.end(), matches)) words.push_back(variable);
  }
  for (const auto& [name, value] : command.environment) words.push_back(name + "=" + value);
  return words;
}

/// Being nice leaves the watchdog the time that it needs.
Arguments kernel_limits(const Allowance& allowance) {
  return {"nice",    "-n",       "5",
          "prlimit", "--core=0", fmt::format("--fsize={:.0f}", allowance.disk_bytes)};
}

/// bubblewrap reports a program's death by a signal as a shell would.
void restore_signal(ProcessResult& process) {
  constexpr int first_signal_status = 128;
  const int signal = process.code - first_signal_status;
  if (process.ending != Ending::exited || signal <= 0 || signal >= NSIG) return;
  process.ending = Ending::signalled;
  process.code = signal;
}

std::string fault_behind(const ProcessResult& process) {
  if (process.ending == Ending::never_ran) return "a process " + describe_ending(process);
  const int signal = process.ending == Ending::signalled ? process.code : 0;
  if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP) {
    return fmt::format("a process {}, and not by the grader. Did the machine run out of memory?",
                       describe_ending(process));
  }
  for (const char* wrapper : {"bwrap: ", "env: ", "nice: ", "prlimit: ", "setpriv: "}) {
    if (!process.succeeded() && process.output.starts_with(wrapper))
      return truncate(split_lines(process.output).front(), 300);
  }
  return "";
}

[[noreturn]] void refuse_without_walls(const std::string& cause) {
  throw toolchain::SetupError(fmt::format(
      "submissions cannot be isolated here: {}. If this machine is already a sandbox, such as a "
      "container with nothing to protect, pass --already-sandboxed",
      cause));
}

/// Ubuntu 24.04 lets a program make a user namespace, but then denies it every right inside.
bool is_blocked_by_apparmor(const std::string& complaint) {
  const fs::path setting = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  if (fs::exists(setting) && trim(read_file(setting)) == "1" && geteuid() != 0) return true;
  return complaint.find("setting up uid map: Permission denied") != std::string::npos ||
         complaint.find("RTM_NEWADDR: Operation not permitted") != std::string::npos;
}

[[noreturn]] void refuse_for_apparmor(const fs::path& program, const std::string& complaint) {
  const std::string path = join(split(fs::canonical(program), '\''), R"('\'')");
  throw toolchain::SetupError(fmt::format(
      "AppArmor seems to block bubblewrap ({0}). To allow it and keep submissions isolated, run "
      "this once: echo 'abi <abi/4.0>, profile ladder-bwrap \"{1}\" flags=(unconfined) {{ userns, "
      "}}' | sudo tee {2} && sudo apparmor_parser -r {2}",
      complaint, path, "/etc/apparmor.d/ladder-bwrap"));
}

}  // namespace

Sandbox Sandbox::with_bubblewrap(const std::vector<fs::path>& secrets) {
  const fs::path program = find_program("bwrap");
  if (program.empty()) refuse_without_walls("bubblewrap is not installed (package bubblewrap)");
  if (!Watchdog::is_possible()) refuse_without_walls("this kernel does not list child processes");

  Sandbox sandbox;
  sandbox.bubblewrap_ = Arguments{program, "--unshare-all",     "--unshare-user", "--cap-drop",
                                  "ALL",   "--die-with-parent", "--new-session"} +
                        system_mounts(secrets);
  const ScratchFolder folder;
  const ProcessResult trial = run_process(
      {.arguments = sandbox.walls_around({.folder = folder.path()}, {}) + Arguments{"/bin/true"},
       .limit_seconds = 60});
  if (trial.succeeded()) return sandbox;
  const std::string complaint = one_line(trial.output);
  if (is_blocked_by_apparmor(complaint)) refuse_for_apparmor(program, complaint);
  refuse_without_walls(fmt::format("bubblewrap {} ({})", describe_ending(trial), complaint));
}

Sandbox Sandbox::without_walls() {
  Sandbox sandbox;
  if (geteuid() != 0) return sandbox;
  const std::string id = std::to_string(nobody);
  const Arguments demotion = {
      "setpriv",        "--reuid",     id,    "--regid", id, "--clear-groups",
      "--no-new-privs", "--pdeathsig", "KILL"};
  fs::create_directories(toolchain::cache_folder());
  Arguments trial = demotion + Arguments{"ls", "-d"};
  for (const fs::path& folder :
       {toolchain::course_folder() / "common/cuda", toolchain::library_folder(),
        toolchain::cache_folder(), toolchain::own_lessons_folder(), fs::temp_directory_path()}) {
    if (!folder.empty()) trial.push_back(folder / ".");
  }
  if (run_process({.arguments = trial, .limit_seconds = 60}).succeeded())
    sandbox.demotion_ = demotion;
  return sandbox;
}

bool Sandbox::leaves_root() const {
  return geteuid() == 0 && bubblewrap_.empty() && demotion_.empty();
}

Arguments Sandbox::confinement(const Command& command, Access access,
                               const Allowance& allowance) const {
  if (!demotion_.empty() && lchown(command.folder.c_str(), nobody, nobody) != 0)
    throw toolchain::SetupError("cannot give the user nobody the folder " +
                                command.folder.string());
  return clean_environment(command) + kernel_limits(allowance) + demotion_ +
         walls_around(command, std::move(access));
}

Outcome Sandbox::run(Command command, Access access, const Allowance& allowance) const {
  command.arguments = confinement(command, std::move(access), allowance) + command.arguments;
  return watch(std::move(command), allowance);
}

Outcome watch(Command command, const Allowance& allowance) {
  Outcome outcome;
  Watchdog watchdog(allowance, command.folder);
  command.poll = [&, caller_agrees = command.poll] {
    outcome.breach = watchdog.look();
    return outcome.breach == Breach::none && (!caller_agrees || caller_agrees());
  };

  outcome.process = run_process(command);
  restore_signal(outcome.process);
  if (outcome.process.ending == Ending::signalled && outcome.process.code == SIGXFSZ)
    outcome.breach = Breach::disk;
  outcome.machine_fault = fault_behind(outcome.process);
  return outcome;
}

Arguments Sandbox::walls_around(const Command& command, Access access) const {
  if (bubblewrap_.empty()) return {};
  access.writable.push_back(command.folder);
  const Arguments words =
      bubblewrap_ + mounts_for(access) + Arguments{"--bind", command.folder, "/dev/shm"};
  // bubblewrap's own file systems are held in memory, where no limit would see what was written.
  Arguments sealed = {"--remount-ro", "/", "--remount-ro", "/dev"};
  for (std::size_t i = 0; i + 1 < bubblewrap_.size(); ++i) {
    if (bubblewrap_[i] == "--tmpfs")
      sealed = sealed + Arguments{"--remount-ro", bubblewrap_[i + 1]};
  }
  return words + sealed + Arguments{"--chdir", command.folder, "--"};
}

}  // namespace ladder::classroom
