/// @file
/// The random generators, and how their words become real numbers.
#pragma once

#include <curand_kernel.h>

#include <cmath>
#include <numbers>
#include <utility>

namespace ladder::cpu_device {

/// Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
uint4 philox_block(uint4 counter, uint2 key);

/// A state at the start of subsequence 0.
RandomState seeded_state(Generator generator, unsigned long long seed);

void advance(RandomState& state, unsigned long long subsequences, unsigned long long words);

unsigned next_word(RandomState& state);

/// In (0, 1].
inline float uniform_float(unsigned word) { return static_cast<float>(word) * 0x1p-32F + 0x1p-33F; }

/// In (0, 1].
inline double uniform_double(unsigned low, unsigned high) {
  return static_cast<double>(low ^ static_cast<unsigned long long>(high) << 21) * 0x1p-53 + 0x1p-54;
}

/// Two independent normal numbers from two uniform ones, by Box and Muller's method.
template <typename Real>
std::pair<Real, Real> normal_pair(Real first, Real second) {
  const Real radius = std::sqrt(-2 * std::log(first));
  const Real angle = 2 * std::numbers::pi_v<Real> * second;
  return {radius * std::sin(angle), radius * std::cos(angle)};
}

}  // namespace ladder::cpu_device
