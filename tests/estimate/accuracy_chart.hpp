/// @file
/// Draws each launch's estimate against its measured time.
#pragma once

#include <string>
#include <vector>

namespace ladder {

struct Comparison {
  std::string program;  ///< Relative to tests/estimate.
  std::string trial;
  double measured_microseconds = 0;
  double estimated_microseconds = 0;

  /// Whether its kernel was written after the model was frozen.
  bool is_judge() const { return program.starts_with("judges/"); }
};

/// An SVG file's text.
std::string accuracy_chart(const std::vector<Comparison>& comparisons, const std::string& gpu);

}  // namespace ladder
