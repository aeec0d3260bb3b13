/// @file
/// Builds a `.cu` file for the CPU device, runs it, and collects what it reports.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/report/records.hpp"
#include "cpu_device/inspect.hpp"
#include "tools/toolchain/process.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::cpu_device {

struct Outcome {
  ProcessResult process;
  std::vector<Record> records;

  /// Errors and warnings.
  std::vector<Finding> complaints() const;

  /// The output and the findings, for a test that fails.
  std::string text() const;

  template <typename Wanted>
  std::optional<Wanted> first() const {
    for (const Record& record : records) {
      if (const auto* wanted = std::get_if<Wanted>(&record)) return *wanted;
    }
    return std::nullopt;
  }
};

/// A path below tests/cpu_device.
std::filesystem::path test_file(const std::string& relative_path);

/// The `.cu` files in a folder below tests/cpu_device.
std::vector<std::filesystem::path> programs_in(const std::string& folder);

toolchain::Build build_file(const std::filesystem::path& source);

/// Builds `text`, as a file in the build folder.
toolchain::Build build_text(const std::string& name, const std::string& text);

/// Throws `std::runtime_error` with the compiler's errors if there is nothing to run.
Outcome run_build(const toolchain::Build& build, const std::vector<std::string>& arguments = {},
                  std::map<std::string, std::string> environment = {});

/// Throws `std::runtime_error` unless the program runs cleanly.
Profile profile_build(const toolchain::Build& build,
                      const std::vector<std::string>& arguments = {});

}  // namespace ladder::cpu_device
