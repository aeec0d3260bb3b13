#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <functional>
#include <memory>

#include "common/cuda/buffers.hpp"
#include "common/cuda/grid.hpp"
#include "scan.hpp"

namespace {

/// CUB is called once to ask how much room it needs. That and the allocation are not timed.
template <typename Call>
std::function<void()> with_room(Call call) {
  size_t bytes = 0;
  CUDA_CHECK(call(nullptr, bytes));
  const auto room = std::make_shared<DeviceBuffer<char>>(bytes);
  return [=]() mutable { CUDA_CHECK(call(room->data(), bytes)); };
}

__global__ void block_scan_kernel(int64_t n, const unsigned* in, unsigned* out) {
  using BlockScan = cub::BlockScan<unsigned, segment_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ BlockScan::TempStorage room;
  const int64_t i = int64_t{blockIdx.x} * segment_size + threadIdx.x;
  unsigned value = i < n ? in[i] : 0;
  BlockScan(room).ExclusiveSum(value, value);
  if (i < n) out[i] = value;
}

}  // namespace

// CUB is tuned for lengths of 32 bits, which hold every n of the contract.

std::function<void()> sum_by_cub(int64_t n, const unsigned* in, unsigned* total) {
  return with_room([=](void* room, size_t& bytes) {
    return cub::DeviceReduce::Sum(room, bytes, in, total, static_cast<unsigned>(n));
  });
}

std::function<void()> scan_by_cub(int64_t n, const unsigned* in, unsigned* out) {
  return with_room([=](void* room, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(room, bytes, in, out, static_cast<unsigned>(n));
  });
}

void scan_segments_by_cub(int64_t n, const unsigned* in, unsigned* out) {
  block_scan_kernel<<<ceil_div(n, segment_size), segment_size>>>(n, in, out);
  CUDA_CHECK(cudaGetLastError());
}
