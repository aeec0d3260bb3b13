/// @file
/// cuRAND's generators for kernels. Philox, XORWOW and MRG32k3a give the same words as on a GPU.
/// MRG32k3a's real numbers may be rounded differently.
#pragma once

#include "curand.h"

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
  bool has_spare_normal;
  double spare_normal;
};

void start_random(RandomState* state, Generator generator, unsigned long long seed,
                  unsigned long long subsequence, unsigned long long offset);
void skip_random(RandomState* state, unsigned long long subsequences, unsigned long long words);

}  // namespace ladder::cpu_device

struct curandStateXORWOW : ladder::cpu_device::RandomState {};
struct curandStatePhilox4_32_10 : ladder::cpu_device::RandomState {};
struct curandStateMRG32k3a : ladder::cpu_device::RandomState {};
using curandStateMRG32k3a_t = curandStateMRG32k3a;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

LADDER_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, curandStateXORWOW* state) {
  start_random(state, ladder::cpu_device::Generator::xorwow, seed, subsequence, offset);
}

LADDER_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, curandStatePhilox4_32_10* state) {
  start_random(state, ladder::cpu_device::Generator::philox, seed, subsequence, offset);
}

LADDER_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, curandStateMRG32k3a* state) {
  start_random(state, ladder::cpu_device::Generator::mrg32k3a, seed, subsequence, offset);
}

LADDER_INLINE void skipahead(unsigned long long words, ladder::cpu_device::RandomState* state) {
  skip_random(state, 0, words);
}

LADDER_INLINE void skipahead_sequence(unsigned long long subsequences,
                                      ladder::cpu_device::RandomState* state) {
  skip_random(state, subsequences, 0);
}

/// Only MRG32k3a tells the two apart. Its sequences are 2^51 subsequences long.
LADDER_INLINE void skipahead_subsequence(unsigned long long subsequences,
                                         curandStateMRG32k3a* state) {
  skip_random(state, subsequences, 0);
}

LADDER_INLINE void skipahead_sequence(unsigned long long sequences, curandStateMRG32k3a* state) {
  skip_random(state, sequences << 51, 0);
}

unsigned curand(ladder::cpu_device::RandomState* state);
float curand_uniform(ladder::cpu_device::RandomState* state);
double curand_uniform_double(ladder::cpu_device::RandomState* state);
float curand_normal(ladder::cpu_device::RandomState* state);
float2 curand_normal2(ladder::cpu_device::RandomState* state);
double curand_normal_double(ladder::cpu_device::RandomState* state);
double2 curand_normal2_double(ladder::cpu_device::RandomState* state);

LADDER_INLINE float curand_log_normal(ladder::cpu_device::RandomState* state, float mean,
                                      float deviation) {
  return __builtin_expf(mean + deviation * curand_normal(state));
}

LADDER_INLINE double curand_log_normal_double(ladder::cpu_device::RandomState* state, double mean,
                                              double deviation) {
  return __builtin_exp(mean + deviation * curand_normal_double(state));
}

uint4 curand4(curandStatePhilox4_32_10* state);
float4 curand_uniform4(curandStatePhilox4_32_10* state);
double2 curand_uniform2_double(curandStatePhilox4_32_10* state);
float4 curand_normal4(curandStatePhilox4_32_10* state);

/// One block of Philox, for code that keeps its own counter.
uint4 curand_Philox4x32_10(uint4 counter, uint2 key);
