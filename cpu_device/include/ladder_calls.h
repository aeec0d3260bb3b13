/// @file
/// Tells the CPU device the sizes of the variables that a copy is given, which only the compiler
/// knows. Every `.cu` file starts with this.
#pragma once
#pragma GCC system_header

#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)

#include <cuda_runtime.h>

extern "C" {

/// How many bytes the next copy's pointers have before their objects end. All ones is unknown.
void ladder_note_objects(const void* to, size_t to_bytes, const void* from, size_t from_bytes);

cudaError_t ladder_copy(void*, const void*, size_t, cudaMemcpyKind) __asm__("cudaMemcpy");
cudaError_t ladder_copy_async(void*, const void*, size_t, cudaMemcpyKind,
                              cudaStream_t) __asm__("cudaMemcpyAsync");

// As with the C library's fortified functions, these bodies exist only where they are inlined.
#define LADDER_INLINED extern __inline__ __attribute__((always_inline, gnu_inline))

LADDER_INLINED cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes,
                                      cudaMemcpyKind kind) {
  ladder_note_objects(to, __builtin_object_size(to, 0), from, __builtin_object_size(from, 0));
  return ladder_copy(to, from, bytes, kind);
}

LADDER_INLINED cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind, cudaStream_t stream) {
  ladder_note_objects(to, __builtin_object_size(to, 0), from, __builtin_object_size(from, 0));
  return ladder_copy_async(to, from, bytes, kind, stream);
}

#undef LADDER_INLINED
}

#endif
