/// @file
/// From return addresses to the lines of checked code.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "cpu_device/runtime/memory/byte_ranges.hpp"

namespace ladder::cpu_device {

struct Place {
  std::string file;  ///< Empty if no checked code is involved.
  int line = 0;

  /// "gemm.cu:31"
  std::string text() const;

  /// What the file says on that line.
  std::string source() const;
};

/// Whether the file is the program's own, and not a library's or the course's.
bool is_checked_code(std::string_view file);

bool is_toolkit_code(std::string_view file);

/// Whether the file is part of CUB or Thrust.
bool is_algorithm_library(std::string_view file);

/// The line that made the call which returns to `site`, unless that is in a library's header.
Place locate(Address site);

/// Cheap to take, and resolved only if a finding needs it.
class CallStack {
 public:
  static CallStack capture();

  /// The innermost line of checked code.
  Place place() const;

  /// The mangled names of the functions between that line and the runtime, innermost first.
  std::vector<std::string> library_functions() const;

  auto operator<=>(const CallStack&) const = default;  // NOLINT(modernize-use-nullptr)

 private:
  std::array<Address, 48> sites_{};
};

/// The innermost line of checked code that is running.
Place here();

/// While one lives, this host thread's calls count as made from `stack`.
class CalledFrom {
 public:
  explicit CalledFrom(const CallStack& stack);
  CalledFrom(const CalledFrom&) = delete;
  CalledFrom& operator=(const CalledFrom&) = delete;
  ~CalledFrom();

 private:
  const CallStack* outer_;
};

}  // namespace ladder::cpu_device
