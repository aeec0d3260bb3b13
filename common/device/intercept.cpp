#include "common/device/intercept.hpp"

#include <algorithm>
#include <cstring>

#include "common/device/platform.hpp"
#include "common/device/properties.hpp"
#include "common/device/recorder.hpp"

namespace ladder::device {
namespace {

using cpu_device::Engine;

bool drops_compute() { return watched() != nullptr && watched()->drop_compute; }

Space space_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) return Space::pageable;
  if (attributes.type == cudaMemoryTypeUnregistered) return Space::pageable;
  return attributes.type == cudaMemoryTypeHost ? Space::pinned : Space::device;
}

Direction direction_of(const CopyRequest& request) {
  const auto is_on_device = [&](const void* pointer, cudaMemcpyKind one_way) {
    if (request.kind == cudaMemcpyDefault) return space_of(pointer) == Space::device;
    return request.kind == one_way || request.kind == cudaMemcpyDeviceToDevice;
  };
  const bool from_device = is_on_device(request.from, cudaMemcpyDeviceToHost);
  if (is_on_device(request.to, cudaMemcpyHostToDevice)) {
    return from_device ? Direction::within_device : Direction::upload;
  }
  return from_device ? Direction::download : Direction::within_host;
}

Copy describe(const CopyRequest& request) {
  Copy copy = {.direction = direction_of(request),
               .bytes = static_cast<std::int64_t>(request.bytes),
               .asynchronous = request.asynchronous,
               .stream = request.stream};
  if (copy.direction == Direction::upload) copy.host = request.from;
  if (copy.direction == Direction::download) copy.host = request.to;
  const Space host_space = copy.host == nullptr ? Space::device : space_of(copy.host);
  copy.pinned = host_space == Space::pinned;

  const bool has_arrived = copy.direction == Direction::download && !copy.asynchronous;
  if (has_arrived && host_space != Space::device && request.bytes >= sizeof copy.first_word) {
    std::memcpy(&copy.first_word, copy.host, sizeof copy.first_word);
  }
  return copy;
}

Extent extent_of(dim3 size) { return {size.x, size.y, size.z}; }

Launch describe(const LaunchRequest& request) {
  Launch launch = {
      .grid = extent_of(request.grid), .block = extent_of(request.block), .stream = request.stream};
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, request.kernel);
  launch.registers = attributes.numRegs;
  launch.shared_bytes =
      static_cast<std::int64_t>(attributes.sharedSizeBytes + request.dynamic_shared_bytes);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&launch.resident_blocks, request.kernel,
                                                static_cast<int>(launch.block.count()),
                                                request.dynamic_shared_bytes);
  return launch;
}

int run_copy(const CopyRequest& request, const std::function<int()>& call) {
  if (!keeps_timeline()) return call();
  const Direction direction = direction_of(request);
  cudaStream_t stream = request.stream;
  if (direction == Direction::upload) return time_operation("upload", Engine::upload, stream, call);
  if (direction == Direction::download)
    return time_operation("download", Engine::download, stream, call);
  return time_operation("copy", Engine::compute, stream, call);
}

cudaError_t run_launch(const LaunchRequest& request, const std::function<cudaError_t()>& call) {
  if (!keeps_timeline()) return call();
  return static_cast<cudaError_t>(
      time_operation(kernel_name(request.kernel), Engine::compute, request.stream, call));
}

}  // namespace

cudaError_t note_allocation(cudaError_t status, Space space, void* const* pointer,
                            std::size_t bytes) {
  if (watched() == nullptr || status != cudaSuccess || bytes == 0) return status;
  record([&](Recorder& it) {
    Activity& seen = it.activity;
    const auto live_bytes =
        space == Space::device ? &Activity::live_device_bytes : &Activity::live_pinned_bytes;
    it.allocations[*pointer] = {live_bytes, static_cast<std::int64_t>(bytes)};
    seen.*live_bytes += static_cast<std::int64_t>(bytes);
    seen.peak_device_bytes = std::max(seen.peak_device_bytes, seen.live_device_bytes);
  });
  if (space == Space::device && (drops_compute() || (is_gpu() && watched()->marks_new_memory))) {
    cudaDeviceSynchronize();  // Memory from cudaMallocAsync is not there until its stream says so.
    cudaMemset(*pointer, drops_compute() ? 0 : cpu_device::new_memory_filler, bytes);
    cudaDeviceSynchronize();
  }
  return status;
}

cudaError_t note_free(cudaError_t status, const void* pointer) {
  if (status != cudaSuccess) return status;
  record([&](Recorder& it) {
    const auto freed = it.allocations.extract(pointer);  // Empty if it is older than the watch.
    if (freed) it.activity.*freed.mapped().live_bytes -= freed.mapped().bytes;
  });
  return status;
}

// A call is described only after it has succeeded. Questions about a faulty one could fail too, and
// replace the error that the checked code is about to ask for.

int intercept_any_copy(const CopyRequest& request, const std::function<int()>& call) {
  if (request.bytes == 0) return call();
  const int status = run_copy(request, call);
  if (watched() == nullptr || status != 0) return status;
  record([copy = describe(request)](Recorder& it) {
    it.activity.copies.push_back(copy);
    if (copy.direction != Direction::upload) return;
    it.uploads.upload_queued(copy.stream);
    if (!copy.asynchronous) it.uploads.device_awaited();
  });
  return status;
}

cudaError_t intercept_launch(const LaunchRequest& request,
                             const std::function<cudaError_t()>& call) {
  if (watched() == nullptr) return run_launch(request, call);
  if (is_library_kernel(request.kernel)) {
    record_library(thrust_library);
    return run_launch(request, call);
  }
  const cudaError_t status = drops_compute() ? cudaSuccess : run_launch(request, call);
  if (status != cudaSuccess) return status;
  record([launch = describe(request)](Recorder& it) { it.activity.launches.push_back(launch); });
  return status;
}

cublasStatus_t intercept_product(cublasHandle_t handle, Product product,
                                 const std::function<cublasStatus_t()>& call) {
  if (watched() == nullptr && !keeps_timeline()) return call();
  cudaStream_t stream = nullptr;
  cublasGetStream(handle, &stream);
  const int status = drops_compute() ? 0 : time_operation("cuBLAS", Engine::compute, stream, call);
  if (status != 0) return static_cast<cublasStatus_t>(status);
  product.stream = stream;
  record_library(cublas_library);
  record([&](Recorder& it) { it.activity.products.push_back(product); });
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace ladder::device
