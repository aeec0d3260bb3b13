/// @file
/// The subcommands. Each prints its report and returns the exit status, or throws
/// `toolchain::SetupError` with the one line that explains status 2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/ladder/grading/machine.hpp"

namespace ladder {

constexpr int exit_passed = 0;
constexpr int exit_fell_short = 1;
constexpr int exit_cannot_run = 2;  ///< Wrong usage, or a broken set-up.

/// The command line. Each subcommand accepts a few of these.
struct Options {
  std::vector<std::string> lessons;
  std::string target;                    ///< One lesson, `.cu` file or folder.
  std::vector<std::string> other_files;  ///< Of a program, after the first.
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  std::vector<std::string> program_arguments;  ///< What follows `--`.
  std::string path;                            ///< The name of a way through the course.
  DeviceChoice device = DeviceChoice::automatic;
  std::string stands_for;  ///< What `--for` names; empty for the usual GPU.
  std::string table;
  bool solution = false;
  bool no_sanitizer = false;
  bool no_estimates = false;
  std::string file;
  std::optional<std::uint64_t> seed;
  int step = 0;        ///< 0 if none is named.
  int break_line = 0;  ///< 0 to run without stopping.
  std::string json;
  std::string trace;
  std::string html;
  std::string results_folder;
  std::vector<std::string> saved_benches;
  std::string junit;

  // The instructor's.
  std::string out;
  std::string course_file;
  std::string gradebook;
  std::string column;
  std::string comments_column;
  std::string groups;
  std::string gradescope;
  std::vector<std::string> shard_folders;
  int shard = 1;
  int shards = 1;
  int jobs = 0;  ///< 0 for one on each core.
  bool already_sandboxed = false;
  bool replace_grades = false;
  bool regrade = false;
  bool no_build = false;
};

int list_command(const Options& options);
int check_command(const Options& options);
int run_command(const Options& options);
int profile_command(const Options& options);
int bench_command(const Options& options);
int probe_command(const Options& options);
int watch_command(const Options& options);
int hint_command(const Options& options);
int reset_command(const Options& options);
int doctor_command(const Options& options);
int init_command(const Options& options);
int new_command(const Options& options);
int grade_command(const Options& options);
int merge_command(const Options& options);
int handout_command(const Options& options);

}  // namespace ladder
