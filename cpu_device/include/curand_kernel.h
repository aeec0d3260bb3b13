/// @file
/// cuRAND's generators for kernels. Philox, XORWOW and MRG32k3a give the same numbers as on a GPU.
#pragma once

#include <math.h>

#include "curand.h"
#include "ladder_random.h"

struct curandStateXORWOW : ladder::cpu_device::RandomState {};
struct curandStatePhilox4_32_10 : ladder::cpu_device::RandomState {};
struct curandStateMRG32k3a : ladder::cpu_device::RandomState {};
using curandStateMRG32k3a_t = curandStateMRG32k3a;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

#if defined(__CUDACC__) || defined(__CUDA__)

using LadderRandom = ladder::cpu_device::RandomState;
using LadderGenerator = ladder::cpu_device::Generator;

#ifdef LADDER_OPTIMIZED
#include "ladder_random_optimized.h"
#else
// The runtime has these, so that it sees each draw.
extern "C" {
__device__ void ladder_start_random(LadderRandom* state, LadderGenerator generator,
                                    unsigned long long seed, unsigned long long subsequence,
                                    unsigned long long offset);
__device__ void ladder_skip_random(LadderRandom* state, unsigned long long subsequences,
                                   unsigned long long words);
__device__ unsigned ladder_draw_random(LadderRandom* state);
__device__ void ladder_philox_block(uint4* counter, unsigned key_low, unsigned key_high);
}
#endif

__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandStateXORWOW* state) {
  ladder_start_random(state, LadderGenerator::xorwow, seed, subsequence, offset);
}
__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandStatePhilox4_32_10* state) {
  ladder_start_random(state, LadderGenerator::philox, seed, subsequence, offset);
}
__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandStateMRG32k3a* state) {
  ladder_start_random(state, LadderGenerator::mrg32k3a, seed, subsequence, offset);
}

__device__ inline void skipahead(unsigned long long words, LadderRandom* state) {
  ladder_skip_random(state, 0, words);
}
__device__ inline void skipahead_sequence(unsigned long long subsequences, LadderRandom* state) {
  ladder_skip_random(state, subsequences, 0);
}
/// Only MRG32k3a tells the two apart. Its sequences are 2^51 subsequences long.
__device__ inline void skipahead_subsequence(unsigned long long subsequences,
                                             curandStateMRG32k3a* state) {
  ladder_skip_random(state, subsequences, 0);
}
__device__ inline void skipahead_sequence(unsigned long long sequences,
                                          curandStateMRG32k3a* state) {
  ladder_skip_random(state, sequences << 51, 0);
}

__device__ inline unsigned curand(LadderRandom* state) { return ladder_draw_random(state); }
__device__ inline unsigned curand(curandStateMRG32k3a* state) {
  return static_cast<unsigned>(ladder_draw_random(state) *
                               (0x1p32 / ladder::cpu_device::mrg32k3a_modulus));
}

/// On a GPU, too, only XORWOW spends two words on a double.
__device__ inline double curand_uniform_double(curandStateXORWOW* state) {
  const unsigned low = curand(state);
  return ladder::cpu_device::uniform_double(low, curand(state));
}
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * 0x1p-32;
}
__device__ inline double curand_uniform_double(curandStateMRG32k3a* state) {
  return ladder_draw_random(state) * (1.0 / ladder::cpu_device::mrg32k3a_modulus);
}

__device__ inline float curand_uniform(LadderRandom* state) {
  return ladder::cpu_device::uniform_float(curand(state));
}
__device__ inline float curand_uniform(curandStateMRG32k3a* state) {
  return static_cast<float>(curand_uniform_double(state));
}

// Braces evaluate from left to right.
__device__ inline uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}
__device__ inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
          curand_uniform(state)};
}
template <typename State>
__device__ double2 curand_uniform2_double(State* state) {
  return {curand_uniform_double(state), curand_uniform_double(state)};
}
__device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 words = curand4(state);
  return {ladder::cpu_device::uniform_double(words.x, words.y),
          ladder::cpu_device::uniform_double(words.z, words.w)};
}

/// Two independent normal numbers from two uniform ones, by Box and Muller's method.
template <typename State>
__device__ float2 curand_normal2(State* state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state)));
  const float half_turns = 2 * curand_uniform(state);
  return {radius * sinpif(half_turns), radius * cospif(half_turns)};
}
template <typename State>
__device__ double2 curand_normal2_double(State* state) {
  const double2 uniform = curand_uniform2_double(state);
  const double radius = sqrt(-2 * log(uniform.x));
  return {radius * sinpi(2 * uniform.y), radius * cospi(2 * uniform.y)};
}
__device__ inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state);
  const float2 second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

template <typename Real, typename DrawPair>
__device__ Real ladder_one_of_pair(Real& spare, DrawPair draw_pair) {
  const Real kept = spare;
  spare = 0;
  if (kept != 0) return kept;
  const auto pair = draw_pair();
  spare = pair.y;
  return pair.x;
}
template <typename State>
__device__ float curand_normal(State* state) {
  return ladder_one_of_pair(state->spare_float, [=] { return curand_normal2(state); });
}
template <typename State>
__device__ double curand_normal_double(State* state) {
  return ladder_one_of_pair(state->spare_double, [=] { return curand_normal2_double(state); });
}

template <typename State>
__device__ float curand_log_normal(State* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
template <typename State>
__device__ double curand_log_normal_double(State* state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

/// One block of Philox, for code that keeps its own counter.
__device__ inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  ladder_philox_block(&counter, key.x, key.y);
  return counter;
}

#endif
