#include "common/cuda/blas_check.hpp"
#include "common/device/blas.hpp"

// geam computes C = α op(A) + β op(B). cuBLAS is column-major, so to it `in` is n × m and `out` is
// m × n. With β = 0 it does not read B.
void transpose_by_cublas(int64_t m, int64_t n, const float* in, float* out) {
  const int rows = static_cast<int>(m);
  const int cols = static_cast<int>(n);
  const float one = 1;
  const float zero = 0;
  CUBLAS_CHECK(cublasSgeam(ladder::device::blas_handle(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols,
                           &one, in, cols, &zero, out, rows, out, rows));
}
