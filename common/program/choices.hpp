/// @file
/// The cases that a program is to run: what its options say, or else what suits the device.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ladder {

enum class Takes { nothing, one_value, values };

struct Option {
  std::string name;        ///< "--size"
  std::string value_name;  ///< "N", for the help.
  std::string help;
  Takes takes = Takes::values;
};

/// What an option means when it is not given, written as it would be typed. With `--once`, only the
/// first value counts, so that is a small one.
struct Defaults {
  std::vector<std::string> on_gpu;
  std::vector<std::string> on_cpu_device;
};

struct Range {
  std::int64_t least = 1;
  std::int64_t most = std::int64_t{1} << 40;
};

class Choices {
 public:
  /// @return Nothing if help was asked for, which has then been printed.
  /// @throws UsageError
  static std::optional<Choices> parse(int argc, const char* const* argv, const std::string& title,
                                      const std::vector<Option>& options);

  /// Empty if the option was not given.
  std::vector<std::string> given(const std::string& option) const {
    return given_.contains(option) ? given_.at(option) : std::vector<std::string>();
  }
  bool has(const std::string& option) const { return !given(option).empty(); }
  bool once() const { return has("--once"); }

  // Each of the following returns at least one value, or throws UsageError.

  std::vector<std::string> words(const std::string& option, const Defaults& defaults) const;

  std::vector<std::int64_t> counts(const std::string& option, const Defaults& defaults,
                                   Range range = {}) const;

  /// Each value is `dimensions` sizes, as in 512x256x64, or one size for them all.
  std::vector<std::vector<std::int64_t>> extents(const std::string& option, int dimensions,
                                                 const Defaults& defaults, Range range) const;

  /// `--seed`.
  std::uint64_t seed() const;

  /// `--step`, or all steps from 1 to `step_count`.
  std::vector<int> steps(int step_count) const;

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

}  // namespace ladder
