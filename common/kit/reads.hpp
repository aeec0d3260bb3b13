/// @file
/// Explains a time by the way in which a step's warps are meant to read.
#pragma once

#include <vector>

#include "common/kit/case.hpp"

namespace ladder::kit {

/// How a warp reads one array in a kernel's inner loop.
struct WarpRead {
  std::string array;
  int64_t lane_stride = 1;  ///< The elements from one lane's address to the next lane's.
};

/// The 32-byte sectors that one such read fetches, if it starts on a sector's boundary.
int sectors_of(const WarpRead& read, int element_bytes);

/// If the call was counted, it also says when the code's own loads cost far more.
void explain_reads(const Case& c, const std::vector<WarpRead>& reads, int element_bytes);

}  // namespace ladder::kit
