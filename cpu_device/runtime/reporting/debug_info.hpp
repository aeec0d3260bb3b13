/// @file
/// Reads the program's own debug information.
#pragma once

#include <string>
#include <vector>

#include "cpu_device/runtime/access.hpp"

namespace ladder::cpu_device {

struct SourceFrame {
  std::string file;
  int line = 0;
  std::string function;  ///< Mangled; empty if unknown.
};

/// Where the instruction comes from: its own line, then that of each call that inlined it. Empty
/// for code without debug information.
std::vector<SourceFrame> source_frames(Address instruction);

/// The mangled name of the function that holds the instruction; empty if it is not known.
std::string symbol_at(Address instruction);

}  // namespace ladder::cpu_device
