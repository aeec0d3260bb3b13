/// @file
/// What a profile says of a group of launches, in a terminal and on a page alike.
#pragma once

#include <string>
#include <vector>

#include "tools/ladder/views/launch_groups.hpp"

namespace ladder {

/// "5.3 ms". An estimate gets two digits, where a measurement gets three.
std::string format_roughly(double seconds);

struct LaunchWords {
  std::string heading{};             ///< "tiled: 4,096 blocks of 1,024 threads"
  std::string estimate{};            ///< "Estimate: about 5.3 ms on an H100, limited by ..."
  std::vector<std::string> facts{};  ///< The measurement, the next step, resources and lanes.
};

/// `gpu` is "an H100".
LaunchWords launch_words(const LaunchGroup& group, const std::string& gpu);

/// A sentence on the launches that no group shows, or nothing.
std::string left_out_words(const LaunchGroups& groups);

}  // namespace ladder
