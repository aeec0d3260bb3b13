/// @file
/// What the wrappers of one kind of call have in common. Each function here makes the real call
/// through `call`, and notes what it did.
///
/// With `--wrap=cudaMalloc`, the linker sends an executable's calls of `cudaMalloc` to
/// `__wrap_cudaMalloc`. This library is linked without that option, so its own go straight to CUDA.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <functional>

#include "common/device/activity.hpp"
#include "common/device/memory.hpp"

namespace ladder::device {

/// Notes the outcome of an allocation, and returns its status.
cudaError_t note_allocation(cudaError_t status, Space space, void* const* pointer,
                            std::size_t bytes);

/// Notes the outcome of freeing `pointer`, and returns its status.
cudaError_t note_free(cudaError_t status, const void* pointer);

struct CopyRequest {
  void* to;
  const void* from;
  std::size_t bytes;
  cudaMemcpyKind kind;
  bool asynchronous = false;
  cudaStream_t stream = nullptr;
};

int intercept_any_copy(const CopyRequest& request, const std::function<int()>& call);

/// For the runtime's copies and for cuBLAS's. Each has its own type of status, with 0 for success.
template <typename Call>
auto intercept_copy(const CopyRequest& request, const Call& call) {
  return static_cast<decltype(call())>(intercept_any_copy(request, call));
}

struct LaunchRequest {
  const void* kernel;
  dim3 grid;
  dim3 block;
  std::size_t dynamic_shared_bytes;
  cudaStream_t stream;
};

cudaError_t intercept_launch(const LaunchRequest& request,
                             const std::function<cudaError_t()>& call);

cublasStatus_t intercept_product(cublasHandle_t handle, Product product,
                                 const std::function<cublasStatus_t()>& call);

}  // namespace ladder::device
