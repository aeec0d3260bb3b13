/// @file
/// CUDA's atomic functions, for exactly the types that a GPU has them for.
#pragma once

// Each has a twin for the block and one for the system. Here all three are one function.
#define LADDER_ATOMIC(name, Type)                 \
  Type name(Type* address, Type operand);         \
  Type name##_block(Type* address, Type operand); \
  Type name##_system(Type* address, Type operand);

#define LADDER_ATOMIC_CAS(Type)                                     \
  Type atomicCAS(Type* address, Type expected, Type desired);       \
  Type atomicCAS_block(Type* address, Type expected, Type desired); \
  Type atomicCAS_system(Type* address, Type expected, Type desired);

#define LADDER_INTEGER_ATOMICS(Type) \
  LADDER_ATOMIC(atomicAdd, Type)     \
  LADDER_ATOMIC(atomicExch, Type)    \
  LADDER_ATOMIC(atomicMin, Type)     \
  LADDER_ATOMIC(atomicMax, Type)     \
  LADDER_ATOMIC(atomicAnd, Type)     \
  LADDER_ATOMIC(atomicOr, Type)      \
  LADDER_ATOMIC(atomicXor, Type)     \
  LADDER_ATOMIC_CAS(Type)

LADDER_INTEGER_ATOMICS(int)
LADDER_INTEGER_ATOMICS(unsigned)
LADDER_INTEGER_ATOMICS(unsigned long long)
LADDER_ATOMIC(atomicAdd, float)
LADDER_ATOMIC(atomicAdd, double)
LADDER_ATOMIC(atomicExch, float)
LADDER_ATOMIC(atomicSub, int)
LADDER_ATOMIC(atomicSub, unsigned)
LADDER_ATOMIC(atomicMin, long long)
LADDER_ATOMIC(atomicMax, long long)
LADDER_ATOMIC(atomicInc, unsigned)
LADDER_ATOMIC(atomicDec, unsigned)
LADDER_ATOMIC_CAS(unsigned short)

#undef LADDER_INTEGER_ATOMICS
#undef LADDER_ATOMIC_CAS
#undef LADDER_ATOMIC
