/// @file
/// What a `cublasHandle_t` stands for, and the frame round each cuBLAS call.
#pragma once

#include <cublas_v2.h>

#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/handles.hpp"

namespace ladder::cpu_device {

struct BlasHandle {
  using Handle = cublasHandle_t;
  static constexpr const char* noun = "cuBLAS handle";
  static constexpr cudaError_t error = cudaErrorInitializationError;

  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
};

cublasStatus_t blas_status(cudaError_t error);

template <typename Body>
cublasStatus_t blas_call(const char* name, const Body& body) {
  return blas_status(library_call(name, body));
}

}  // namespace ladder::cpu_device
