// A lesson's check whose steps end in each of the ways that a step can.

#include "common/cuda/errors.hpp"
#include "common/device/blas.hpp"
#include "common/kit/kit.hpp"
#include "common/products/gemm.hpp"

namespace ladder::kit {
namespace {

using Multiply = decltype(&device::gemm);

TEST_CASE("every step") {
  grade(gemm_step(1, Multiply([](auto...) { not_started(); })));
  grade(gemm_step(2, Multiply([](auto...) {})));
  grade(gemm_step(3, Multiply([](auto...) { throw CudaError("cudaMalloc", "no", "step.cu", 7); })));
  grade(gemm_step(4, device::gemm, {.size_multiple = 2}));
}

}  // namespace
}  // namespace ladder::kit
