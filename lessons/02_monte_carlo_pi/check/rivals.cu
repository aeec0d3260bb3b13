#include <curand.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "common/cuda/grid.hpp"
#include "common/device/memory.hpp"

namespace {

namespace device = ladder::device;

using Count = unsigned long long;  // What atomicAdd takes.

constexpr int block_size = 256;

#define CURAND_CHECK(call) \
  if ((call) != CURAND_STATUS_SUCCESS) throw CudaError(#call, "cuRAND failed", __FILE__, __LINE__)

__device__ unsigned hit(float x, float y) { return fmaf(x, x, fmaf(y, y, -1.0F)) < 0 ? 1 : 0; }

// Each 16-byte load brings two points. An odd count leaves the last one half used.
__global__ void count_hits(int64_t points, const float4* pairs, Count* total) {
  const int64_t stride = int64_t{gridDim.x} * blockDim.x;
  unsigned hits = 0;
#pragma unroll 4
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; 2 * i < points; i += stride) {
    const float4 pair = pairs[i];
    hits += hit(pair.x, pair.y) + (2 * i + 1 < points ? hit(pair.z, pair.w) : 0);
  }
  for (int offset = warp_size / 2; offset > 0; offset /= 2) {
    hits += __shfl_down_sync(all_lanes, hits, offset);
  }
  if (threadIdx.x % warp_size == 0) atomicAdd(total, Count{hits});
}

/// Batches this large hide the launches. A small card gets smaller ones.
int64_t batch_points(int64_t samples) {
  const int64_t room = device::available_bytes(device::Space::device) / 4 / int64_t{sizeof(float2)};
  return std::max<int64_t>(1, std::min({samples, room, int64_t{1} << 28}));
}

/// Writes batches of random points to device memory, and reads them back to count.
class BatchCounter {
 public:
  BatchCounter(int64_t samples, uint64_t seed) : samples_(samples) {
    curandGenerator_t generator = nullptr;
    CURAND_CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    generator_.reset(generator, curandDestroyGenerator);
    CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator, seed));
    // Lets cuRAND lay the numbers out in the order that is quickest on this GPU.
    CURAND_CHECK(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DYNAMIC));
  }

  uint64_t count() {
    CUDA_CHECK(cudaMemsetAsync(total_.get(), 0, sizeof(Count)));
    for (int64_t done = 0; done < samples_; done += batch_points_) {
      const int64_t points = std::min(batch_points_, samples_ - done);
      CURAND_CHECK(curandGenerateUniform(generator_.get(), &pairs_->x, 4 * ceil_div(points, 2)));
      count_hits<<<blocks_, block_size>>>(points, pairs_.get(), total_.get());
      CUDA_CHECK(cudaGetLastError());
    }
    Count total = 0;
    CUDA_CHECK(cudaMemcpy(&total, total_.get(), sizeof total, cudaMemcpyDeviceToHost));
    return total;
  }

 private:
  int64_t samples_;
  int64_t batch_points_ = batch_points(samples_);
  int blocks_ = device_attribute(cudaDevAttrMultiProcessorCount) *
                (device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / block_size);
  device::Memory<float4> pairs_ =
      device::allocate<float4>(device::Space::device, ceil_div(batch_points_, 2));
  device::Memory<Count> total_ = device::allocate<Count>(device::Space::device, 1);
  std::shared_ptr<curandGenerator_st> generator_;
};

}  // namespace

// cuRAND's host API, and a counting kernel.
std::function<uint64_t()> count_by_library(int64_t samples, uint64_t seed) {
  return [counter = std::make_shared<BatchCounter>(samples, seed)] { return counter->count(); };
}
