/// @file
/// CUDA's runtime API with its C++ overloads, which take typed pointers, variables and kernels.
#pragma once

#include <type_traits>

#include "cuda_runtime_api.h"

namespace ladder::cpu_device {

/// 1 for `void`, and for a type that is only declared.
template <typename Type, typename = void>
constexpr int bytes_of = 1;
template <typename Type>
inline constexpr int bytes_of<Type, std::enable_if_t<(sizeof(Type) > 1)>> = sizeof(Type);

/// Lets findings index this host thread's next allocation in elements.
void type_next_allocation(int element_bytes);

template <typename Element>
LADDER_INLINE void** untyped(Element** pointer) {
  type_next_allocation(bytes_of<std::remove_all_extents_t<Element>>);
  return static_cast<void**>(const_cast<void*>(static_cast<const volatile void*>(pointer)));
}

template <typename Object>
LADDER_INLINE const void* address_of(const volatile Object& symbol) {
  return const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(symbol)));
}

}  // namespace ladder::cpu_device

template <typename Element>
cudaError_t cudaMalloc(Element** pointer, size_t bytes) {
  return cudaMalloc(ladder::cpu_device::untyped(pointer), bytes);
}

template <typename Element>
cudaError_t cudaMallocAsync(Element** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(ladder::cpu_device::untyped(pointer), bytes, stream);
}

template <typename Element>
cudaError_t cudaMallocPitch(Element** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
  return cudaMallocPitch(ladder::cpu_device::untyped(pointer), pitch, row_bytes, rows);
}

template <typename Element>
cudaError_t cudaMallocManaged(Element** pointer, size_t bytes,
                              unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(ladder::cpu_device::untyped(pointer), bytes, flags);
}

template <typename Element>
cudaError_t cudaMallocHost(Element** pointer, size_t bytes, unsigned /*flags*/ = 0) {
  return cudaMallocHost(ladder::cpu_device::untyped(pointer), bytes);
}

template <typename Element>
cudaError_t cudaHostAlloc(Element** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc(ladder::cpu_device::untyped(pointer), bytes, flags);
}

template <typename Element>
cudaError_t cudaHostGetDevicePointer(Element** on_device, void* on_host, unsigned flags) {
  return cudaHostGetDevicePointer(ladder::cpu_device::untyped(on_device), on_host, flags);
}

inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation where,
                                        unsigned /*flags*/, cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, where.id, stream);
}

inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                 cudaMemLocation where) {
  return cudaMemAdvise(pointer, bytes, advice, where.id);
}

// Older programs still have these, which CUDA 13 has dropped.
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <typename Symbol>
cudaError_t cudaGetSymbolAddress(void** pointer, const Symbol& symbol) {
  return cudaGetSymbolAddress(pointer, ladder::cpu_device::address_of(symbol));
}

template <typename Symbol>
cudaError_t cudaGetSymbolSize(size_t* bytes, const Symbol& symbol) {
  return cudaGetSymbolSize(bytes, ladder::cpu_device::address_of(symbol));
}

template <typename Symbol>
cudaError_t cudaMemcpyToSymbol(const Symbol& symbol, const void* from, size_t bytes,
                               size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(ladder::cpu_device::address_of(symbol), from, bytes, offset, kind);
}

template <typename Symbol>
cudaError_t cudaMemcpyFromSymbol(void* to, const Symbol& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, ladder::cpu_device::address_of(symbol), bytes, offset, kind);
}

template <typename Symbol>
cudaError_t cudaMemcpyToSymbolAsync(const Symbol& symbol, const void* from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(ladder::cpu_device::address_of(symbol), from, bytes, offset, kind,
                                 stream);
}

template <typename Symbol>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const Symbol& symbol, size_t bytes,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, ladder::cpu_device::address_of(symbol), bytes, offset, kind,
                                   stream);
}

template <typename Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <typename Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}

template <typename Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel,
                                                          int block_threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      blocks, reinterpret_cast<const void*>(kernel), block_threads, shared_bytes);
}

template <typename Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_blocks, int* block_threads, Kernel* kernel,
                                               size_t shared_bytes = 0, int thread_limit = 0) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaDeviceGetAttribute(block_threads, cudaDevAttrMaxThreadsPerBlock, 0);
  if (thread_limit > 0 && thread_limit < *block_threads) *block_threads = thread_limit;
  const cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      grid_blocks, kernel, *block_threads, shared_bytes);
  *grid_blocks *= multiprocessors;
  return status;
}
