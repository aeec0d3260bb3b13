/// @file
/// Commands that make one file, and the cache that spares running them again.
///
/// A result is reused only while all that could change it is the same: the commands, the texts,
/// every file that a command names by its absolute path, and every file in the `inputs.d` that a
/// compiler wrote. Failures are not kept.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ladder::toolchain {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The options with which g++ or nvcc tells the cache what it read.
inline Arguments list_inputs() { return {"-MD", "-MF", "inputs.d"}; }

struct Job {
  /// The file that the commands make. Files whose names start the same way are kept beside it.
  std::string product{};
  std::map<std::string, std::string> texts{};  ///< Files to write first, by name.
  std::vector<Arguments> commands{};           ///< Run in turn, in a folder of their own.

  /// Where the `#include`s lead, since a new header may hide an unchanged one of the same name.
  std::vector<std::filesystem::path> headers{};

  /// The file that `texts` came from. nvcc lists it as an input, though it only reads the copy.
  std::filesystem::path original{};
};

struct JobResult {
  std::filesystem::path product;  ///< Empty if a command failed.
  std::string log;                ///< What the commands printed.
};

/// @throws SetupError if a tool cannot run, or the disk is full.
JobResult run_job(const Job& job);

/// What a tool prints, for one that cannot fail through any fault of the checked code.
/// @throws SetupError
std::string output_of(const Arguments& command);

}  // namespace ladder::toolchain
