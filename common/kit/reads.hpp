/// @file
/// Explains a time by the way in which a step's warps are meant to read.
#pragma once

#include <vector>

#include "common/kit/case.hpp"
#include "common/timing/launches.hpp"

namespace ladder::kit {

/// If the call was counted, it also says when the code's own loads cost far more.
void explain_reads(const Case& c, const std::vector<timing::WarpRead>& reads, int element_bytes);

}  // namespace ladder::kit
