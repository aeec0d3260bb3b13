/// @file
/// From the text of a `.cu` file to an object file, for either device.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/toolchain/diagnostics.hpp"

namespace ladder::toolchain {

/// A file is read once, so that saving it during a build cannot mix two versions.
struct Source {
  std::filesystem::path path;  ///< What messages and debuggers call it.
  std::string text;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> macros{};  ///< "N=4"
  std::string language = ".cu";       ///< Or the extension of a file of host code.
};

struct Compiled {
  std::filesystem::path object;         ///< Empty on failure.
  std::vector<Diagnostic> diagnostics;  ///< On failure, at least one is an error.
};

/// `joins_check` is for an object that will be linked with a lesson's check.
Compiled compile_for_cpu(const Source& source, bool joins_check);

/// The PTX that a GPU of this architecture would get, and after it, as a comment, what ptxas says
/// of each kernel. The file is empty if nvcc fails.
std::filesystem::path compile_optimized(const Source& source, int architecture);

Compiled compile_for_gpu(const Source& source, bool warnings_as_errors);

}  // namespace ladder::toolchain
