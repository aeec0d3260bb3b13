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
