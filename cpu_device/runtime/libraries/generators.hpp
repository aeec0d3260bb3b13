/// @file
/// The random generators.
#pragma once

#include <ladder_random.h>

namespace ladder::cpu_device {

/// Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
uint4 philox_block(uint4 counter, uint2 key);

/// A state at the start of subsequence 0.
RandomState seeded_state(Generator generator, unsigned long long seed);

void advance(RandomState& state, unsigned long long subsequences, unsigned long long words);

unsigned next_word(RandomState& state);

}  // namespace ladder::cpu_device
