/// @file
/// Runs code that nobody has read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/classroom/isolation/mounts.hpp"
#include "tools/classroom/isolation/watchdog.hpp"
#include "tools/toolchain/process.hpp"

namespace ladder::classroom {

struct Outcome {
  ProcessResult process{};
  Breach breach = Breach::none;  ///< What it was stopped for.
  std::string machine_fault{};   ///< Why the run says nothing about the code, if it does not.
};

/// Runs `command`, and holds it and all that it starts to `allowance`.
Outcome watch(Command command, const Allowance& allowance);

class Sandbox {
 public:
  /// With no network, and no files but the system's and those that each run is granted.
  /// @throws toolchain::SetupError if bubblewrap cannot run here.
  static Sandbox with_bubblewrap(const std::vector<std::filesystem::path>& secrets);

  /// For a machine that is a sandbox already. The allowances still hold, and root runs the code as
  /// the user nobody, if that user can read the tools.
  static Sandbox without_walls();

  /// Whether the code could change any file at all.
  bool leaves_root() const;

  /// `command.folder` is the process's home, where it may write.
  Outcome run(Command command, Access access, const Allowance& allowance) const;

  /// The words that put a program in the sandbox, with the folder and environment of `command`.
  toolchain::Arguments confinement(const Command& command, Access access,
                                   const Allowance& allowance) const;

 private:
  toolchain::Arguments walls_around(const Command& command, Access access) const;

  toolchain::Arguments bubblewrap_;
  toolchain::Arguments demotion_;
};

}  // namespace ladder::classroom
