/// @file
/// The wrappers of the cuBLAS and cuRAND calls that both devices have. See intercept.hpp.

#include <curand.h>

#include "common/device/intercept.hpp"
#include "common/device/recorder.hpp"

namespace ladder::device {
namespace {

size_t matrix_bytes(int rows, int cols, int element_bytes) {
  return static_cast<size_t>(rows) * cols * element_bytes;
}

}  // namespace

extern "C" {

curandStatus_t __wrap_curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  record_library(curand_library);
  return curandCreateGenerator(generator, type);
}

cublasStatus_t __wrap_cublasCreate_v2(cublasHandle_t* handle) {
  record_library(cublas_library);
  return cublasCreate(handle);
}

cublasStatus_t __wrap_cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t a_op,
                                     cublasOperation_t b_op, int m, int n, int k,
                                     const double* alpha, const double* a, int lda, const double* b,
                                     int ldb, const double* beta, double* c, int ldc) {
  return intercept_product(handle, {m, n, k}, [&] {
    return cublasDgemm(handle, a_op, b_op, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  });
}

cublasStatus_t __wrap_cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t a_op,
                                     cublasOperation_t b_op, int m, int n, int k,
                                     const float* alpha, const float* a, int lda, const float* b,
                                     int ldb, const float* beta, float* c, int ldc) {
  return intercept_product(handle, {m, n, k}, [&] {
    return cublasSgemm(handle, a_op, b_op, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  });
}

cublasStatus_t __wrap_cublasDgemv_v2(cublasHandle_t handle, cublasOperation_t op, int m, int n,
                                     const double* alpha, const double* a, int lda, const double* x,
                                     int x_step, const double* beta, double* y, int y_step) {
  return intercept_product(handle, {m, 1, n}, [&] {
    return cublasDgemv(handle, op, m, n, alpha, a, lda, x, x_step, beta, y, y_step);
  });
}

cublasStatus_t __wrap_cublasSgemv_v2(cublasHandle_t handle, cublasOperation_t op, int m, int n,
                                     const float* alpha, const float* a, int lda, const float* x,
                                     int x_step, const float* beta, float* y, int y_step) {
  return intercept_product(handle, {m, 1, n}, [&] {
    return cublasSgemv(handle, op, m, n, alpha, a, lda, x, x_step, beta, y, y_step);
  });
}

cublasStatus_t __wrap_cublasSetMatrix(int rows, int cols, int element_bytes, const void* from,
                                      int from_stride, void* to, int to_stride) {
  return intercept_copy(
      {to, from, matrix_bytes(rows, cols, element_bytes), cudaMemcpyHostToDevice},
      [&] { return cublasSetMatrix(rows, cols, element_bytes, from, from_stride, to, to_stride); });
}

cublasStatus_t __wrap_cublasGetMatrix(int rows, int cols, int element_bytes, const void* from,
                                      int from_stride, void* to, int to_stride) {
  return intercept_copy(
      {to, from, matrix_bytes(rows, cols, element_bytes), cudaMemcpyDeviceToHost},
      [&] { return cublasGetMatrix(rows, cols, element_bytes, from, from_stride, to, to_stride); });
}

cublasStatus_t __wrap_cublasSetMatrixAsync(int rows, int cols, int element_bytes, const void* from,
                                           int from_stride, void* to, int to_stride,
                                           cudaStream_t stream) {
  const size_t bytes = matrix_bytes(rows, cols, element_bytes);
  return intercept_copy({to, from, bytes, cudaMemcpyHostToDevice, true, stream}, [&] {
    return cublasSetMatrixAsync(rows, cols, element_bytes, from, from_stride, to, to_stride,
                                stream);
  });
}

cublasStatus_t __wrap_cublasGetMatrixAsync(int rows, int cols, int element_bytes, const void* from,
                                           int from_stride, void* to, int to_stride,
                                           cudaStream_t stream) {
  const size_t bytes = matrix_bytes(rows, cols, element_bytes);
  return intercept_copy({to, from, bytes, cudaMemcpyDeviceToHost, true, stream}, [&] {
    return cublasGetMatrixAsync(rows, cols, element_bytes, from, from_stride, to, to_stride,
                                stream);
  });
}

}  // extern "C"

}  // namespace ladder::device
