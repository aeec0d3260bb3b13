/// @file
/// What is compiled for one student and one lesson.
#pragma once

#include <map>
#include <string>

namespace ladder::classroom {

using Files = std::map<std::string, std::string>;  ///< Their texts, by path.

struct Code {
  std::string source{};
  Files headers{};  ///< The student's own, by their paths from `source`, such as "../util.cuh".

  /// All of it, laid out under one folder so that every `#include` finds its file.
  Files files_for(const std::string& lesson) const;

  /// Where `source` is among those: "tiled_gemm.cu", or deeper if there are headers.
  std::string path_for(const std::string& lesson) const;

  /// Without headers, it is the hash of the file itself.
  std::string sha256() const;
};

/// How many folders `path` first goes up: 2 for "../../util.cuh".
int levels_climbed_by(const std::string& path);

}  // namespace ladder::classroom
