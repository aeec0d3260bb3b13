/// @file
/// Runs a harness or a program, and gathers the records that it sends.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/report/records.hpp"
#include "tools/toolchain/process.hpp"

namespace ladder {

/// All that one process said, and how it ended.
struct Transcript {
  std::vector<Finding> findings{};
  std::vector<Technique> techniques{};
  std::vector<Measurement> measurements{};
  std::vector<Skipped> skipped{};
  std::vector<std::string> notes{};
  std::string last_case{};     ///< The case that was running at the end.
  std::string failing_case{};  ///< The case that was running at the first error.
  std::string refusal{};
  std::string unsupported{};
  Credit credit{};
  bool not_started = false;
  bool finished = false;
  int cases = 0;

  double stalled_seconds = 0;  ///< The limit that it was killed for passing, or 0.
  bool flooded = false;        ///< It wrote more output or more records than anyone could read.
  ProcessResult process{};

  void add(const Record& record);
};

/// Receives a few words whenever a case starts or long work advances.
using ProgressHandler = std::function<void(const std::string&)>;

struct Limits {
  /// The time that a process may take to send its first record, or a case that names no limit.
  double default_seconds = 60;
  /// Multiplies that and each case's own limit. With 0, nothing counts as a stall.
  double time_scale = 1;
  std::size_t output_bytes = std::size_t{16} << 20;
};

/// `launch` may put the process in a sandbox.
Transcript run_recorded(Command command, const Limits& limits, const ProgressHandler& on_progress,
                        const std::function<ProcessResult(const Command&)>& launch = run_process);

bool is_error(const Finding& finding);
bool has_error(const std::vector<Finding>& findings);

/// Appends those of `more` that `findings` does not have yet.
void add_findings(std::vector<Finding>& findings, const std::vector<Finding>& more);

}  // namespace ladder
