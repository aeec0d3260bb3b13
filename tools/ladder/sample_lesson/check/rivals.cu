#include "common/cuda/blas_check.hpp"
#include "common/device/blas.hpp"

// cuBLAS is column-major, so to it the rows of A are columns.
void scale_by_cublas(int64_t m, int64_t n, const float* d, const float* a, float* b) {
  const int rows = static_cast<int>(m);
  const int cols = static_cast<int>(n);
  CUBLAS_CHECK(cublasSdgmm(ladder::device::blas_handle(), CUBLAS_SIDE_RIGHT, cols, rows, a, cols, d,
                           1, b, cols));
}
