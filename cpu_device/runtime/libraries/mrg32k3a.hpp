/// @file
/// MRG32k3a, from L'Ecuyer, "Good parameters and implementations for combined multiple recursive
/// random number generators" (1999). A state's six words are two recurrences of three.
#pragma once

#include <ladder_random.h>

#include <cstdint>

namespace ladder::cpu_device::mrg32k3a {

/// Sets the words from `state.seed`.
void seed(RandomState& state);

/// By `subsequences` times 2^76 steps, and `steps` more.
void jump(RandomState& state, std::uint64_t subsequences, std::uint64_t steps);

unsigned next_word(RandomState& state);

}  // namespace ladder::cpu_device::mrg32k3a
