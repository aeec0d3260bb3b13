/// @file
/// What kernels and the CPU device's runtime share of cuRAND's generators.
#pragma once

#include <cuda_runtime.h>

namespace ladder::cpu_device {

enum class Generator : unsigned { philox = 0x7068696c, xorwow = 0x786f7277, mrg32k3a = 0x6d726733 };

/// Beside the generator's own words, a state remembers where in which sequence it stands, so that
/// the runtime can tell when two threads draw the same numbers.
struct RandomState {
  unsigned long long seed;
  unsigned long long subsequence;
  unsigned long long position;
  unsigned long long origin;  ///< Counts the calls of `curand_init`.
  unsigned words[6];
  Generator generator;  ///< None of its values, if `curand_init` has not been called.

  // Normal numbers come in pairs, and the second is kept for the next call. 0 is none.
  float spare_float;
  double spare_double;
};

__host__ __device__ inline unsigned low_half(unsigned long long value) {
  return static_cast<unsigned>(value);
}
__host__ __device__ inline unsigned high_half(unsigned long long value) {
  return static_cast<unsigned>(value >> 32);
}

/// Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
__host__ __device__ inline uint4 philox_block(uint4 counter, uint2 key) {
  constexpr int rounds = 10;
  for (int round = 0; round < rounds; ++round) {
    const unsigned long long first = 0xD2511F53ULL * counter.x;
    const unsigned long long second = 0xCD9E8D57ULL * counter.z;
    counter = {high_half(second) ^ counter.y ^ key.x, low_half(second),
               high_half(first) ^ counter.w ^ key.y, low_half(first)};
    key = {key.x + 0x9E3779B9, key.y + 0xBB67AE85};
  }
  return counter;
}

/// Of the block that the state's position lies in.
__host__ __device__ inline uint4 philox_counter(const RandomState& state) {
  const unsigned long long block = state.position / 4;
  return {low_half(block), high_half(block), low_half(state.subsequence),
          high_half(state.subsequence)};
}

__host__ __device__ inline uint2 philox_key(const RandomState& state) {
  return {low_half(state.seed), high_half(state.seed)};
}

// XORWOW is from Marsaglia, "Xorshift RNGs" (2003): five words of shift register, and a counter.
constexpr int register_words = 5;
constexpr unsigned counter_step = 362437;

__host__ __device__ inline void shift_register(unsigned* words) {
  const unsigned mixed = words[0] ^ words[0] >> 2;
  for (int i = 0; i + 1 < register_words; ++i) words[i] = words[i + 1];
  words[register_words - 1] ^= words[register_words - 1] << 4 ^ mixed ^ mixed << 1;
}

__host__ __device__ inline unsigned next_xorwow(unsigned* words) {
  shift_register(words);
  words[register_words] += counter_step;
  return words[register_words - 1] + words[register_words];
}

/// MRG32k3a's words are from 1 to this.
constexpr unsigned mrg32k3a_modulus = 4294967087;

/// In (0, 1].
__host__ __device__ inline float uniform_float(unsigned word) {
  return static_cast<float>(word) * 0x1p-32F + 0x1p-33F;
}

/// In (0, 1].
__host__ __device__ inline double uniform_double(unsigned low, unsigned high) {
  return static_cast<double>(low ^ static_cast<unsigned long long>(high) << 21) * 0x1p-53 + 0x1p-54;
}

}  // namespace ladder::cpu_device
