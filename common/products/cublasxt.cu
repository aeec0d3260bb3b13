#include <cublasXt.h>

#include <memory>

#include "common/cuda/blas_check.hpp"
#include "common/cuda/check.hpp"
#include "common/products/rivals.hpp"

namespace ladder::kit {
namespace {

std::shared_ptr<cublasXtContext> make_xt_handle(int block) {
  cublasXtHandle_t handle = nullptr;
  CUBLAS_CHECK(cublasXtCreate(&handle));
  std::shared_ptr<cublasXtContext> owner(handle, cublasXtDestroy);
  int gpu = 0;
  CUDA_CHECK(cudaGetDevice(&gpu));
  CUBLAS_CHECK(cublasXtDeviceSelect(handle, 1, &gpu));
  CUBLAS_CHECK(cublasXtSetBlockDim(handle, block));
  return owner;
}

bool is_pinned(const void* pointer) {
  cudaPointerAttributes attributes{};
  CUDA_CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type == cudaMemoryTypeHost;
}

}  // namespace

timing::Action multiply_by_cublasxt(int64_t m, int64_t n, int64_t k, const double* a,
                                    const double* b, double* c, int block) {
  const auto handle = make_xt_handle(block);
  if (!is_pinned(a))
    CUBLAS_CHECK(cublasXtSetPinningMemMode(handle.get(), CUBLASXT_PINNING_ENABLED));
  return [=] {
    const double one = 1;
    const double zero = 0;
    // Read as column-major, the matrices are their own transposes, and Cᵀ = Bᵀ Aᵀ.
    CUBLAS_CHECK(cublasXtDgemm(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k,
                               &zero, c, n));
  };
}

}  // namespace ladder::kit
