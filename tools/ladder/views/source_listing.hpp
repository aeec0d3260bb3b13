/// @file
/// A kernel's source in HTML, coloured by each line's share of the time.
#pragma once

#include <string>
#include <vector>

#include "cpu_device/inspect.hpp"

namespace ladder {

/// Rules for the page's style sheet.
std::string source_listing_style();

/// A table for each file, with `lines` and a few around them. `counted` sharpens the remarks.
std::string source_listing(const std::vector<cpu_device::LineEstimate>& lines,
                           const std::vector<cpu_device::LineTraffic>& counted);

}  // namespace ladder
