/// @file
/// The ways in which nvcc's code names and launches a kernel. CUDA 12 turns `<<<...>>>` into
/// `cudaLaunchKernel`. CUDA 13 asks `__cudaGetKernel` for a handle once, and passes that to
/// `__cudaLaunchKernel`. Both register each kernel's name before `main`.

#include <map>
#include <mutex>

#include "common/device/intercept.hpp"
#include "common/device/platform.hpp"
#include "common/source/symbols.hpp"

namespace ladder::device {
namespace {

using KernelHandle = void*;

/// A kernel is known by the address of its host function.
struct Kernels {
  std::mutex mutex;
  std::map<const void*, std::string> mangled_names;
  std::map<const void*, const void*> by_handle;
};

Kernels& kernels() {
  static Kernels known;
  return known;
}

std::string mangled_name(const void* kernel) {
  const std::lock_guard lock(kernels().mutex);
  return kernels().mangled_names[kernel];
}

}  // namespace

bool is_library_kernel(const void* kernel) {
  const std::string name = mangled_name(kernel);
  return name.starts_with("_ZN3cub") || name.starts_with("_ZN6thrust");
}

std::string kernel_name(const void* kernel) { return bare_name(mangled_name(kernel)); }

extern "C" {

void __cudaRegisterFunction(void**, const char*, char*, const char*, int, uint3*, uint3*, dim3*,
                            dim3*, int*);

void __wrap___cudaRegisterFunction(void** module, const char* kernel, char* device_function,
                                   const char* name, int thread_limit, uint3* thread_index,
                                   uint3* block_index, dim3* block, dim3* grid, int* warp_size) {
  __cudaRegisterFunction(module, kernel, device_function, name, thread_limit, thread_index,
                         block_index, block, grid, warp_size);
  const std::lock_guard lock(kernels().mutex);
  kernels().mangled_names[kernel] = name;
}

// Weak, because not every CUDA 12 has these two. Code that it compiles then never calls them.
[[gnu::weak]] cudaError_t __cudaGetKernel(KernelHandle*, const void*);
[[gnu::weak]] cudaError_t __cudaLaunchKernel(KernelHandle, dim3, dim3, void**, size_t,
                                             cudaStream_t);

cudaError_t __wrap___cudaGetKernel(KernelHandle* handle, const void* kernel) {
  const cudaError_t status = __cudaGetKernel(handle, kernel);
  const std::lock_guard lock(kernels().mutex);
  if (status == cudaSuccess) kernels().by_handle[*handle] = kernel;
  return status;
}

cudaError_t __wrap___cudaLaunchKernel(KernelHandle handle, dim3 grid, dim3 block, void** arguments,
                                      size_t shared_bytes, cudaStream_t stream) {
  std::unique_lock lock(kernels().mutex);
  const void* kernel = kernels().by_handle[handle];
  lock.unlock();
  return intercept_launch({kernel, grid, block, shared_bytes, stream}, [&] {
    return __cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
  });
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  return intercept_launch(
      {kernel, config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
      [&] { return cudaLaunchKernelExC(config, kernel, arguments); });
}

cudaError_t __wrap_cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                               void** arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
  return intercept_launch({kernel, grid, block, shared_bytes, stream}, [&] {
    return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream);
  });
}

}  // extern "C"

}  // namespace ladder::device
