/// @file
/// Turns a `.cu` file into C++ that runs on the CPU device, with every line where it was.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::cpu_device {

struct RewrittenSource {
  /// One file that compiles from any folder, after `ladder_prelude.h`. Headers that needed
  /// rewriting are part of it, and `#line` directives lead back to the originals.
  std::string text;
  /// The source, and every header that it includes with quotes and that was found.
  std::vector<std::filesystem::path> files;
};

/// Throws `std::runtime_error` if `source` cannot be read.
RewrittenSource rewrite_file(const std::filesystem::path& source,
                             const std::vector<std::filesystem::path>& include_dirs);

/// The same, as if `source` held `text`.
RewrittenSource rewrite_source(std::string_view text, const std::filesystem::path& source,
                               const std::vector<std::filesystem::path>& include_dirs);

}  // namespace ladder::cpu_device
