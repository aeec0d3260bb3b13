/// @file
/// Reads the messages of g++, nvcc and the linker.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "common/report/finding.hpp"
#include "common/source/symbols.hpp"

namespace ladder::toolchain {

struct Diagnostic {
  /// An error inside a header is placed on the line of the source that led there, if one did.
  Finding finding{};

  /// The line of the source to give up in order to be rid of this, or 0. For an error that a
  /// template has only with certain arguments, it is the line that asked for those.
  int blamed_line = 0;

  std::pair<std::string, int> origin{};  ///< The file and the line that the compiler named.

  std::string symbol{};       ///< The mangled name that it is about, where tools give no line.
  std::string unsupported{};  ///< If the code is valid CUDA, what the CPU device lacks.
};

/// The errors and warnings in what a compiler printed about `source`.
std::vector<Diagnostic> parse_diagnostics(const std::string& log,
                                          const std::filesystem::path& source);

/// The errors in what a failed compiler printed. There is always at least one.
std::vector<Diagnostic> errors_in(const std::string& log, const std::filesystem::path& source);

/// An error that belongs to no line.
Diagnostic general_error(const std::string& message);

/// The mangled names that `log` quotes after `phrase`, such as "undefined reference to", once each.
std::vector<std::string> symbols_after(const std::string& phrase, const std::string& log);

}  // namespace ladder::toolchain
