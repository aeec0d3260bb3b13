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

class Sandbox {
 public:
  /// With no network, and no files but the system's and those that each run is granted.
  /// @throws toolchain::SetupError if bubblewrap cannot run here.
  static Sandbox with_bubblewrap(const std::vector<std::filesystem::path>& secrets);

  /// For a machine that is a sandbox already. The allowances still hold.
  static Sandbox without_walls() { return {}; }

  /// `command.folder` is the process's home, where it may write.
  Outcome run(Command command, Access access, const Allowance& allowance) const;

 private:
  toolchain::Arguments walls_around(const Command& command, Access access) const;

  toolchain::Arguments bubblewrap_;
};

}  // namespace ladder::classroom
