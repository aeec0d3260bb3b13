/// @file
/// Checks counts of random points that fell inside the quarter circle.
#pragma once

#include <cstdint>
#include <span>

#include "common/verify/fault.hpp"

namespace ladder::verify {

/// Checks that `hits` is a believable count among `samples` points: within six standard deviations,
/// or as unlikely as that where there are too few points for the bell curve.
Fault check_hits(std::uint64_t hits, std::int64_t samples);

/// Checks that independent counts, each among `samples` points (100 or more), scatter as much as
/// chance requires and no more: a two-sided chi-square test.
Fault check_scatter(std::span<const std::uint64_t> counts, std::int64_t samples);

}  // namespace ladder::verify
