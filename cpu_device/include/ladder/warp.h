/// @file
/// Barriers, fences, and the operations that a warp's lanes make together.
#pragma once

#include <stdint.h>

#include "qualifiers.h"

void __syncthreads();
int __syncthreads_count(int predicate);
int __syncthreads_and(int predicate);
int __syncthreads_or(int predicate);

void __threadfence_block();
void __threadfence();
void __threadfence_system();

/// Advances with each call, and measures nothing.
long long clock64();
void __nanosleep(unsigned nanoseconds);
[[noreturn]] void __trap();

void __syncwarp(unsigned mask = 0xffffffff);
unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
int __any_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);

namespace ladder::cpu_device {

enum class Shuffle { index, up, down, butterfly };
enum class Reduction { add, min, max, bit_and, bit_or, bit_xor };

uint64_t shuffle_bits(Shuffle kind, unsigned mask, uint64_t bits, int operand, int width);
/// Every `int` and `unsigned` keeps its order as an `int64_t`.
unsigned reduce_lanes(Reduction kind, unsigned mask, int64_t operand);
unsigned lanes_with_same_bits(unsigned mask, uint64_t bits);

template <typename Value>
union Bits {
  uint64_t bits;
  Value value;
};

template <typename Value>
LADDER_UNCHECKED Value shuffle(Shuffle kind, unsigned mask, Value value, int operand, int width) {
  Bits<Value> both{0};
  both.value = value;
  both.bits = shuffle_bits(kind, mask, both.bits, operand, width);
  return both.value;
}

}  // namespace ladder::cpu_device

// Unary plus promotes small types and rejects structs, as CUDA's overloads do.
#define LADDER_SHUFFLE(name, kind)                                                               \
  template <typename Value>                                                                      \
  LADDER_INLINE auto name(unsigned mask, Value value, int operand, int width = 32) {             \
    return ladder::cpu_device::shuffle(ladder::cpu_device::Shuffle::kind, mask, +value, operand, \
                                       width);                                                   \
  }

LADDER_SHUFFLE(__shfl_sync, index)
LADDER_SHUFFLE(__shfl_up_sync, up)
LADDER_SHUFFLE(__shfl_down_sync, down)
LADDER_SHUFFLE(__shfl_xor_sync, butterfly)

#undef LADDER_SHUFFLE

#define LADDER_REDUCTION(name, kind, Value)                                                    \
  LADDER_INLINE Value name(unsigned mask, Value value) {                                       \
    return ladder::cpu_device::reduce_lanes(ladder::cpu_device::Reduction::kind, mask, value); \
  }

LADDER_REDUCTION(__reduce_add_sync, add, int)
LADDER_REDUCTION(__reduce_add_sync, add, unsigned)
LADDER_REDUCTION(__reduce_min_sync, min, int)
LADDER_REDUCTION(__reduce_min_sync, min, unsigned)
LADDER_REDUCTION(__reduce_max_sync, max, int)
LADDER_REDUCTION(__reduce_max_sync, max, unsigned)
LADDER_REDUCTION(__reduce_and_sync, bit_and, unsigned)
LADDER_REDUCTION(__reduce_or_sync, bit_or, unsigned)
LADDER_REDUCTION(__reduce_xor_sync, bit_xor, unsigned)

#undef LADDER_REDUCTION

template <typename Value>
LADDER_UNCHECKED unsigned __match_any_sync(unsigned mask, Value value) {
  ladder::cpu_device::Bits<Value> both{0};
  both.value = value;
  return ladder::cpu_device::lanes_with_same_bits(mask, both.bits);
}
