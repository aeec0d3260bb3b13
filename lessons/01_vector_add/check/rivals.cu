#include <cstdint>

#include "common/cuda/check.hpp"

#if __has_include(<cub/device/device_transform.cuh>)
#include <cub/device/device_transform.cuh>
#define LADDER_CUB_HAS_TRANSFORM
#else
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#endif

namespace {

struct Add {
  __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

}  // namespace

// CUB's transform, or Thrust's in a toolkit whose CUB has none.
void add_by_library(int64_t n, const float* a, const float* b, float* c) {
#ifdef LADDER_CUB_HAS_TRANSFORM
  CUDA_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, n, Add{}));
#else
  thrust::transform(thrust::cuda::par_nosync, a, a + n, b, c, Add{});
#endif
}
