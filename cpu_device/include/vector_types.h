/// @file
/// `float4` and its relatives, with the sizes and alignments that they have on a GPU.
#pragma once

#include "ladder/qualifiers.h"

// Copying is the ordinary kind, spelled out so that it is inlined: a wide load or store then
// belongs to the line that makes it. C++20 would no longer take such a type for an aggregate.
#ifdef __CUDACC__
#define LADDER_COPIED_INLINE(Type)           \
  Type() = default;                          \
  LADDER_INLINE Type(const Type&) = default; \
  LADDER_INLINE Type& operator=(const Type&) = default;
#else
#define LADDER_COPIED_INLINE(Type)
#endif

#define LADDER_VECTOR_TYPES(name, Element)                                                \
  struct name##1 {                                                                        \
    Element x;                                                                            \
  };                                                                                      \
  struct alignas(2 * sizeof(Element)) name##2 {                                           \
    Element x, y;                                                                         \
    LADDER_COPIED_INLINE(name##2)                                                         \
  };                                                                                      \
  struct name##3 {                                                                        \
    Element x, y, z;                                                                      \
    LADDER_COPIED_INLINE(name##3)                                                         \
  };                                                                                      \
  struct alignas(sizeof(Element) < 4 ? 4 * sizeof(Element) : 16) name##4 {                \
    Element x, y, z, w;                                                                   \
    LADDER_COPIED_INLINE(name##4)                                                         \
  };                                                                                      \
  constexpr name##1 make_##name##1(Element x) { return {x}; }                             \
  constexpr name##2 make_##name##2(Element x, Element y) { return {x, y}; }               \
  constexpr name##3 make_##name##3(Element x, Element y, Element z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(Element x, Element y, Element z, Element w) {          \
    return {x, y, z, w};                                                                  \
  }

LADDER_VECTOR_TYPES(char, signed char)
LADDER_VECTOR_TYPES(uchar, unsigned char)
LADDER_VECTOR_TYPES(short, short)
LADDER_VECTOR_TYPES(ushort, unsigned short)
LADDER_VECTOR_TYPES(int, int)
LADDER_VECTOR_TYPES(uint, unsigned)
LADDER_VECTOR_TYPES(long, long)
LADDER_VECTOR_TYPES(ulong, unsigned long)
LADDER_VECTOR_TYPES(longlong, long long)
LADDER_VECTOR_TYPES(ulonglong, unsigned long long)
LADDER_VECTOR_TYPES(float, float)
LADDER_VECTOR_TYPES(double, double)

#undef LADDER_VECTOR_TYPES
#undef LADDER_COPIED_INLINE

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
