// NPP comes with the full CUDA Toolkit, but not with every way of installing nvcc. So this file
// declares the one function that it calls, and looks for it at run time.

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "common/cuda/buffers.hpp"
#include "common/cuda/grid.hpp"
#include "common/device/optional_library.hpp"

namespace {

/// NppiSize and NppiPoint.
struct Pair {
  int x;
  int y;
};

/// NppStreamContext, for the default stream of the first device.
struct StreamContext {
  cudaStream_t stream = nullptr;
  int device = 0;
  int multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
  int threads_per_multiprocessor = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  int threads_per_block = device_attribute(cudaDevAttrMaxThreadsPerBlock);
  size_t shared_bytes_per_block = device_attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  int major = device_attribute(cudaDevAttrComputeCapabilityMajor);
  int minor = device_attribute(cudaDevAttrComputeCapabilityMinor);
  unsigned stream_flags = cudaStreamDefault;
  int reserved = 0;
};

constexpr int replicate_border = 2;  // NPP_BORDER_REPLICATE

using FilterBorder = int(const float* in, int in_row_bytes, Pair in_size, Pair in_offset,
                         float* out, int out_row_bytes, Pair out_size, const float* filter,
                         Pair filter_size, Pair anchor, int border, StreamContext context);

FilterBorder* find_filter_border() {
  static auto* const function = ladder::device::find_function<FilterBorder>(
      "libnppif.so." + std::to_string(CUDART_VERSION / 1000), "nppiFilterBorder_32f_C1R_Ctx");
  return function;
}

}  // namespace

bool has_npp() { return find_filter_border() != nullptr; }

// NPP takes the weights in reverse order. They are turned round before the clock starts.
std::function<void()> convolve_by_npp(int height, int width, int radius, const float* filter,
                                      const float* in, float* out) {
  const int side = 2 * radius + 1;
  std::vector<float> weights(side * side);
  const size_t bytes = weights.size() * sizeof(float);
  const auto reversed = std::make_shared<DeviceBuffer<float>>(weights.size());
  CUDA_CHECK(cudaMemcpy(weights.data(), filter, bytes, cudaMemcpyDeviceToHost));
  std::reverse(weights.begin(), weights.end());
  CUDA_CHECK(cudaMemcpy(reversed->data(), weights.data(), bytes, cudaMemcpyHostToDevice));

  return [=, context = StreamContext()] {
    const int row_bytes = width * sizeof(float);
    const Pair size = {width, height};
    const int status =
        find_filter_border()(in, row_bytes, size, {0, 0}, out, row_bytes, size, reversed->data(),
                             {side, side}, {radius, radius}, replicate_border, context);
    if (status < 0) throw CudaError("nppiFilterBorder", "NPP refused", __FILE__, __LINE__);
  };
}
