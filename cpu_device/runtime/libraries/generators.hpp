/// @file
/// The random generators.
#pragma once

#include <ladder_random.h>

namespace ladder::cpu_device {

/// A state at the start of subsequence 0.
RandomState seeded_state(Generator generator, unsigned long long seed);

void advance(RandomState& state, unsigned long long subsequences, unsigned long long words);

unsigned next_word(RandomState& state);

}  // namespace ladder::cpu_device
