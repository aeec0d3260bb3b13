/// @file
/// Bare copies, which show what a GPU's memory and its link to the host allow. Only a GPU has them.
#pragma once

#include <cstdint>

#include "common/timing/clock.hpp"

namespace ladder::timing {

/// One `cudaMemcpy`, in whichever direction.
Action one_copy(void* to, const void* from, std::int64_t bytes);

/// An upload from `in` beside a download to `out`, both pinned.
Action copies_both_ways(const void* in, void* out, std::int64_t bytes);

}  // namespace ladder::timing
