/// @file
/// CUDA's function and variable qualifiers. One compiler builds both sides here, so most mean
/// nothing. The rewriter deals with `__shared__` and `__noinline__`.
#pragma once

#define __host__
#define __device__
#define __global__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDART_CB

/// Inlined even at -O0, so that what the function does is blamed on its caller's line.
#define LADDER_INLINE inline __attribute__((always_inline, artificial))

/// Hides a function's own memory accesses and basic blocks from the checks.
#if __GNUC__ >= 12
#define LADDER_UNCHECKED __attribute__((no_sanitize("thread", "undefined"), no_sanitize_coverage))
#else
#define LADDER_UNCHECKED __attribute__((no_sanitize("thread", "undefined")))
#endif
