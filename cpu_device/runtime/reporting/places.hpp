/// @file
/// From return addresses to the lines of checked code.
#pragma once

#include <array>
#include <string>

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

/// The line that made the call which returns to `site`, unless that is in a library's header.
Place locate(Address site);

/// Cheap to take, and resolved only if a finding needs it.
class CallStack {
 public:
  static CallStack capture();

  /// Follows the frame pointers of checked code, on a stack that may not be the running one.
  static CallStack walk(Caller caller, ByteRange stack);

  /// The innermost line of checked code.
  Place place() const;

  bool operator==(const CallStack&) const = default;

 private:
  std::array<Address, 24> sites_{};
};

/// The innermost line of checked code that is running.
inline Place here() { return CallStack::capture().place(); }

}  // namespace ladder::cpu_device
