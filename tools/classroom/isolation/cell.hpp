/// @file
/// Where one submission is compiled and run.
///
/// The compiler sees the submission, the headers and the libraries, and writes to a cache that goes
/// when the cell does. A worker sees itself, the submission and the libraries. The judge, which
/// compares and scores, runs outside.
#pragma once

#include <filesystem>
#include <string>

#include "tools/classroom/code.hpp"
#include "tools/classroom/isolation/sandbox.hpp"
#include "tools/classroom/policy.hpp"
#include "tools/ladder/grading/transcript.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {

class Cell {
 public:
  Cell(const Sandbox& sandbox, const ClassLimits& limits, const Lesson& lesson, const Code& code);

  /// The submission, under the lesson's own file name.
  const std::filesystem::path& source() const { return source_; }

  /// A build that goes past a limit has that as its error.
  /// @throws toolchain::SetupError for a fault of the machine.
  toolchain::Build build(toolchain::BuildRequest request) const;

  Transcript run(const Command& harness, Limits limits, toolchain::Device device) const;

  /// A full disk loses objects and records, which looks just like a fault of the code.
  /// @throws toolchain::SetupError
  void require_room() const;

 private:
  /// The folder of the submission and its own headers.
  std::filesystem::path sources() const;

  const Sandbox& sandbox_;
  const ClassLimits& limits_;
  std::string lesson_;
  ScratchFolder scratch_;
  std::filesystem::path source_;
};

}  // namespace ladder::classroom
