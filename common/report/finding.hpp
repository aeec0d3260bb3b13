/// @file
/// One thing that is wrong with checked code, or that could be better.
#pragma once

#include <optional>
#include <string>

namespace ladder {

/// Reports spell these with hyphens: `wrong-result`.
enum class Kind {
  compile,
  wrong_result,
  out_of_bounds,
  misaligned,
  wrong_memory,
  uninitialized,
  race,
  barrier,
  stream_order,
  launch,
  api,
  overflow,
  duplicate_random,
  leak,
  hang,
  crash,
  technique,
  uncoalesced,
  bank_conflict,
  timing,     ///< A clock measures the wrong thing.
  slow,       ///< A cause of slowness that has no kind of its own.
  overreach,  ///< The file uses what no answer needs.
};

/// Only an error fails a step.
enum class Severity { error, warning, advice };

struct Finding {
  Kind kind = Kind::crash;
  Severity severity = Severity::error;
  std::string file;     ///< Empty when no line of the checked code is to blame.
  int line = 0;         ///< From 1, or 0 without a file.
  std::string message;  ///< What happened, where, and one next step. Lines are not indented.

  bool operator==(const Finding&) const = default;
};

std::string name_of(Kind kind);
std::string name_of(Severity severity);
std::optional<Kind> kind_named(const std::string& name);
std::optional<Severity> severity_named(const std::string& name);

/// "tiled_gemm.cu:31", or nothing for a finding without a file.
std::string place_of(const Finding& finding);

/// The message, indented and safe to print, led by its place unless it names that itself.
std::string body_of(const Finding& finding);

/// For the compiler and the CPU device, which both find such reads. The line may be 0.
std::string unset_local_message(const std::string& variable, int declared_line);

/// A heading such as "error: race", and the body beneath it.
std::string describe(const Finding& finding);

}  // namespace ladder
