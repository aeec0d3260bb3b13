/// @file
/// The wrappers of the CUDA runtime calls that both devices have. See intercept.hpp.

#include "common/device/intercept.hpp"
#include "common/device/recorder.hpp"

namespace ladder::device {

extern "C" {

cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  return note_allocation(cudaMalloc(pointer, bytes), Space::device, pointer, bytes);
}

cudaError_t __wrap_cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  const cudaError_t status = cudaMallocPitch(pointer, pitch, width, height);
  if (status != cudaSuccess) return status;
  return note_allocation(status, Space::device, pointer, *pitch * height);
}

cudaError_t __wrap_cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  record([](Recorder& it) { it.activity.used_managed_memory = true; });
  return note_allocation(cudaMallocManaged(pointer, bytes, flags), Space::device, pointer, bytes);
}

cudaError_t __wrap_cudaMallocHost(void** pointer, size_t bytes) {
  return note_allocation(cudaMallocHost(pointer, bytes), Space::pinned, pointer, bytes);
}

cudaError_t __wrap_cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return note_allocation(cudaHostAlloc(pointer, bytes, flags), Space::pinned, pointer, bytes);
}

cudaError_t __wrap_cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return note_allocation(cudaHostRegister(pointer, bytes, flags), Space::pinned, &pointer, bytes);
}

cudaError_t __wrap_cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return note_allocation(cudaMallocAsync(pointer, bytes, stream), Space::device, pointer, bytes);
}

cudaError_t __wrap_cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return note_free(cudaFreeAsync(pointer, stream), pointer);
}

cudaError_t __wrap_cudaFree(void* pointer) { return note_free(cudaFree(pointer), pointer); }

cudaError_t __wrap_cudaFreeHost(void* pointer) { return note_free(cudaFreeHost(pointer), pointer); }

cudaError_t __wrap_cudaHostUnregister(void* pointer) {
  return note_free(cudaHostUnregister(pointer), pointer);
}

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return intercept_copy({to, from, bytes, kind}, [&] { return cudaMemcpy(to, from, bytes, kind); });
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  return intercept_copy({to, from, bytes, kind, true, stream},
                        [&] { return cudaMemcpyAsync(to, from, bytes, kind, stream); });
}

cudaError_t __wrap_cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return intercept_copy({to, from, width * height, kind}, [&] {
    return cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
  });
}

cudaError_t __wrap_cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return intercept_copy({to, from, width * height, kind, true, stream}, [&] {
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream);
  });
}

cudaError_t __wrap_cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                        cudaMemcpyKind kind) {
  return intercept_copy({to, symbol, bytes, kind},
                        [&] { return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind); });
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return intercept_launch({kernel, grid, block, shared_bytes, stream}, [&] {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
  });
}

cudaError_t __wrap_cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  record([&](Recorder& it) { it.uploads.event_recorded(event, stream); });
  return cudaEventRecord(event, stream);
}

cudaError_t __wrap_cudaEventSynchronize(cudaEvent_t event) {
  record([&](Recorder& it) { it.uploads.event_awaited(event); });
  return cudaEventSynchronize(event);
}

cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
  record([&](Recorder& it) { it.uploads.stream_awaited(stream); });
  return cudaStreamSynchronize(stream);
}

cudaError_t __wrap_cudaDeviceSynchronize() {
  record([&](Recorder& it) { it.uploads.device_awaited(); });
  return cudaDeviceSynchronize();
}

}  // extern "C"

}  // namespace ladder::device
