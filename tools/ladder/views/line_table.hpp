/// @file
/// A kernel's source lines, each with its share of the time and the cost of its accesses.
#pragma once

#include <string>
#include <vector>

#include "cpu_device/inspect.hpp"

namespace ladder {

/// Safe to print. A file that cannot be read has none.
std::vector<std::string> source_lines(const std::string& file);

struct AccessWords {
  std::string kind;      ///< "shared atomic"
  std::string requests;  ///< "2,097,152"
  std::string cost;      ///< Of one request: "32.0 passes".
  std::string best;      ///< "1.0"
};

AccessWords access_words(const cpu_device::LineAccesses& accesses);

/// "12%", or nothing for a share that is too small to mention.
std::string share_words(const cpu_device::LineEstimate& line);

/// How many lanes run the line, or nothing if that is not known.
std::string lanes_words(const cpu_device::LineEstimate& line);

/// A row for each kind of access of each line, and for each other line that takes time. Of a long
/// kernel it has only the dearest lines. `counted` sharpens the remarks beneath the rows.
std::string line_table(std::vector<cpu_device::LineEstimate> lines,
                       const std::vector<cpu_device::LineTraffic>& counted);

}  // namespace ladder
