/// @file
/// The runtime's four functions for cuRAND, as device code. Only estimates run these, so each has
/// about the work that it has on a GPU, and gives other numbers than a GPU would.
#pragma once

#include "ladder_random.h"

namespace ladder::cpu_device {

/// Stands for XORWOW's tables of jumps: a row of five words for each bit of its register.
static __device__ unsigned jump_rows[160][5];

__device__ inline void fill_philox(RandomState* state) {
  const uint4 words = philox_block(philox_counter(*state), philox_key(*state));
  state->words[0] = words.x;
  state->words[1] = words.y;
  state->words[2] = words.z;
  state->words[3] = words.w;
}

/// Each digit of the distance, in base 4, asks for so many products with a matrix of bits.
__device__ inline void jump_register(RandomState* state, unsigned long long distance) {
  for (; distance != 0; distance /= 4) {
    for (unsigned turn = 0; turn < distance % 4; ++turn) {
      unsigned sums[5] = {};
      for (int word = 0; word < 5; ++word) {
#pragma unroll 4
        for (int bit = 0; bit < 32; ++bit) {
          if ((state->words[word] >> bit & 1) == 0) continue;
          for (int i = 0; i < 5; ++i) sums[i] ^= jump_rows[word * 32 + bit][i];
        }
      }
      for (int i = 0; i < 5; ++i)
        state->words[i] =
            (state->words[i] ^ sums[i]) * 2654435761U + turn + static_cast<unsigned>(distance);
    }
  }
}

}  // namespace ladder::cpu_device

__device__ inline void ladder_skip_random(ladder::cpu_device::RandomState* state,
                                          unsigned long long subsequences,
                                          unsigned long long words) {
  using namespace ladder::cpu_device;
  state->subsequence += subsequences;
  state->position += words;
  if (state->generator == Generator::philox) return fill_philox(state);
  jump_register(state, subsequences);
  jump_register(state, words);
}

__device__ inline void ladder_start_random(ladder::cpu_device::RandomState* state,
                                           ladder::cpu_device::Generator generator,
                                           unsigned long long seed, unsigned long long subsequence,
                                           unsigned long long offset) {
  const auto word = static_cast<unsigned>(seed) * 1099087573U + 0x9E3779B9;
  *state = {seed, 0, 0, 0, {word, ~word, word * 3, word * 5, word * 7, word}, generator, 0, 0};
  ladder_skip_random(state, subsequence, offset);
}

__device__ inline unsigned ladder_draw_random(ladder::cpu_device::RandomState* state) {
  using namespace ladder::cpu_device;
  if (state->generator != Generator::philox) return next_xorwow(state->words);
  const unsigned word = state->words[0];
  for (int i = 0; i < 3; ++i) state->words[i] = state->words[i + 1];
  if (++state->position % 4 == 0) fill_philox(state);
  return word;
}

__device__ inline void ladder_philox_block(uint4* counter, unsigned key_low, unsigned key_high) {
  *counter = ladder::cpu_device::philox_block(*counter, {key_low, key_high});
}
