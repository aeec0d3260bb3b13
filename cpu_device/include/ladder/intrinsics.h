/// @file
/// The device functions that need nothing from other threads: loads, bits and arithmetic.
#pragma once

#include <math.h>

#include <type_traits>

#include "builtins.h"

// Cache hints change no result, so these are plain loads and stores.
#define LADDER_LOAD(name)                          \
  template <typename Value>                        \
  LADDER_INLINE Value name(const Value* address) { \
    return *address;                               \
  }
#define LADDER_STORE(name)                                                   \
  template <typename Value>                                                  \
  LADDER_INLINE void name(Value* address, std::common_type_t<Value> value) { \
    *address = value;                                                        \
  }

LADDER_LOAD(__ldg)
LADDER_LOAD(__ldca)
LADDER_LOAD(__ldcg)
LADDER_LOAD(__ldcs)
LADDER_LOAD(__ldcv)
LADDER_LOAD(__ldlu)
LADDER_STORE(__stcg)
LADDER_STORE(__stcs)
LADDER_STORE(__stwb)
LADDER_STORE(__stwt)

#undef LADDER_LOAD
#undef LADDER_STORE

// Templates, so that a program's own `min` or `max` for one type is preferred. They step aside
// for `std::min` and `std::max` too, which are more specialised.
template <typename Left, typename Right,
          typename = std::enable_if_t<std::is_convertible_v<Left, double>>>
LADDER_UNCHECKED auto min(Left left, Right right) -> decltype(left + right) {
  return left < right || right != right ? left : right;
}

template <typename Left, typename Right,
          typename = std::enable_if_t<std::is_convertible_v<Left, double>>>
LADDER_UNCHECKED auto max(Left left, Right right) -> decltype(left + right) {
  return left > right || right != right ? left : right;
}

#define LADDER_PURE LADDER_UNCHECKED inline

LADDER_PURE unsigned umin(unsigned lhs, unsigned rhs) { return min(lhs, rhs); }
LADDER_PURE unsigned umax(unsigned lhs, unsigned rhs) { return max(lhs, rhs); }
LADDER_PURE long long llmin(long long lhs, long long rhs) { return min(lhs, rhs); }
LADDER_PURE long long llmax(long long lhs, long long rhs) { return max(lhs, rhs); }

LADDER_PURE int __popc(unsigned bits) { return __builtin_popcount(bits); }
LADDER_PURE int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
LADDER_PURE int __ffs(int bits) { return __builtin_ffs(bits); }
LADDER_PURE int __ffsll(long long bits) { return __builtin_ffsll(bits); }
LADDER_PURE int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
LADDER_PURE int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
LADDER_PURE unsigned __brev(unsigned bits) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (bits >> bit & 1U) << (31 - bit);
  return reversed;
}

LADDER_PURE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) << shift % 32 >> 32;
}
LADDER_PURE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) >> shift % 32;
}
LADDER_PURE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned picked = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned source = selectors >> 4 * byte & 7;
    picked |= ((source < 4 ? low : high) >> source % 4 * 8 & 0xff) << 8 * byte;
  }
  return picked;
}

LADDER_PURE int __mul24(int lhs, int rhs) { return lhs * rhs; }
LADDER_PURE unsigned __umul24(unsigned lhs, unsigned rhs) { return lhs * rhs; }
LADDER_PURE unsigned __usad(unsigned lhs, unsigned rhs, unsigned sum) {
  return max(lhs, rhs) - min(lhs, rhs) + sum;
}
LADDER_PURE unsigned __sad(int lhs, int rhs, unsigned sum) {
  return sum + max(lhs, rhs) - min(lhs, rhs);
}
LADDER_PURE int __mulhi(int lhs, int rhs) { return static_cast<long long>(lhs) * rhs >> 32; }
LADDER_PURE unsigned __umulhi(unsigned lhs, unsigned rhs) {
  return static_cast<unsigned long long>(lhs) * rhs >> 32;
}
LADDER_PURE unsigned long long __umul64hi(unsigned long long lhs, unsigned long long rhs) {
  return static_cast<unsigned __int128>(lhs) * rhs >> 64;
}

#define LADDER_REINTERPRET(name, To, From) \
  LADDER_PURE To name(From value) { return __builtin_bit_cast(To, value); }

LADDER_REINTERPRET(__float_as_int, int, float)
LADDER_REINTERPRET(__float_as_uint, unsigned, float)
LADDER_REINTERPRET(__int_as_float, float, int)
LADDER_REINTERPRET(__uint_as_float, float, unsigned)
LADDER_REINTERPRET(__double_as_longlong, long long, double)
LADDER_REINTERPRET(__longlong_as_double, double, long long)

#undef LADDER_REINTERPRET

LADDER_PURE int __double2loint(double value) { return __double_as_longlong(value); }
LADDER_PURE int __double2hiint(double value) { return __double_as_longlong(value) >> 32; }
LADDER_PURE double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<unsigned long long>(high) << 32 |
                              static_cast<unsigned>(low));
}

LADDER_PURE int __float2int_rn(float value) { return nearbyintf(value); }
LADDER_PURE int __float2int_rz(float value) { return value; }
LADDER_PURE int __float2int_rd(float value) { return floorf(value); }
LADDER_PURE int __float2int_ru(float value) { return ceilf(value); }
LADDER_PURE unsigned __float2uint_rn(float value) { return nearbyintf(fmaxf(value, 0)); }
LADDER_PURE int __double2int_rn(double value) { return nearbyint(value); }
LADDER_PURE double __ll2double_rn(long long value) { return value; }
LADDER_PURE float __int2float_rn(int value) { return value; }
LADDER_PURE float __uint2float_rn(unsigned value) { return value; }
LADDER_PURE double __int2double_rn(int value) { return value; }
LADDER_PURE double __uint2double_rn(unsigned value) { return value; }
LADDER_PURE float __double2float_rn(double value) { return value; }

LADDER_PURE float __fadd_rn(float lhs, float rhs) { return lhs + rhs; }
LADDER_PURE float __fsub_rn(float lhs, float rhs) { return lhs - rhs; }
LADDER_PURE float __fmul_rn(float lhs, float rhs) { return lhs * rhs; }
LADDER_PURE float __fdiv_rn(float lhs, float rhs) { return lhs / rhs; }
LADDER_PURE float __fdividef(float lhs, float rhs) { return lhs / rhs; }
LADDER_PURE float __fmaf_rn(float lhs, float rhs, float sum) { return fmaf(lhs, rhs, sum); }
LADDER_PURE float __frcp_rn(float value) { return 1 / value; }
LADDER_PURE float __fsqrt_rn(float value) { return sqrtf(value); }
LADDER_PURE float __frsqrt_rn(float value) { return 1 / sqrt(double{value}); }
LADDER_PURE float __saturatef(float value) { return fminf(fmaxf(value, 0), 1); }
LADDER_PURE double __dadd_rn(double lhs, double rhs) { return lhs + rhs; }
LADDER_PURE double __dsub_rn(double lhs, double rhs) { return lhs - rhs; }
LADDER_PURE double __dmul_rn(double lhs, double rhs) { return lhs * rhs; }
LADDER_PURE double __ddiv_rn(double lhs, double rhs) { return lhs / rhs; }
LADDER_PURE double __fma_rn(double lhs, double rhs, double sum) { return fma(lhs, rhs, sum); }
LADDER_PURE double __dsqrt_rn(double value) { return sqrt(value); }

LADDER_PURE float rsqrtf(float value) noexcept { return 1 / sqrtf(value); }
LADDER_PURE double rsqrt(double value) noexcept { return 1 / sqrt(value); }
LADDER_PURE float sinpif(float value) noexcept { return sin(M_PI * value); }
LADDER_PURE float cospif(float value) noexcept { return cos(M_PI * value); }
LADDER_PURE double sinpi(double value) noexcept { return sin(M_PI * value); }
LADDER_PURE double cospi(double value) noexcept { return cos(M_PI * value); }

LADDER_PURE float normcdff(float value) { return erfc(-value * M_SQRT1_2) / 2; }
LADDER_PURE double normcdf(double value) { return erfc(-value * M_SQRT1_2) / 2; }

inline void sincospif(float value, float* sine, float* cosine) {
  *sine = sinpif(value);
  *cosine = cospif(value);
}

inline void sincospi(double value, double* sine, double* cosine) {
  *sine = sinpi(value);
  *cosine = cospi(value);
}

#undef LADDER_PURE

// The C library declares functions of these names for itself, and does not export them.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

#define __builtin_assume(condition) static_cast<void>(0)
