#include "common/device/intercept.hpp"

#include <cstring>

#include "common/device/platform.hpp"
#include "common/device/properties.hpp"
#include "common/device/recorder.hpp"

namespace ladder::device {
namespace {

using cpu_device::Engine;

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

void time_copy(const CopyRequest& request, const std::function<void()>& enqueue) {
  const Direction direction = direction_of(request);
  if (direction == Direction::upload) {
    time_operation("upload", Engine::upload, request.stream, enqueue);
  } else if (direction == Direction::download) {
    time_operation("download", Engine::download, request.stream, enqueue);
  } else {
    time_operation("copy", Engine::compute, request.stream, enqueue);
  }
}

cudaError_t run_launch(const LaunchRequest& request, const std::function<cudaError_t()>& call) {
  if (!keeps_timeline()) return call();
  cudaError_t status = cudaSuccess;
  time_operation(kernel_name(request.kernel), Engine::compute, request.stream,
                 [&] { status = call(); });
  return status;
}

}  // namespace

cudaError_t note_allocation(cudaError_t status, Space space, void* const* pointer,
                            std::size_t bytes) {
  Recorder* recorder = Recorder::active();
  if (recorder == nullptr || status != cudaSuccess || bytes == 0) return status;
  recorder->allocated(space, *pointer, static_cast<std::int64_t>(bytes));
  const bool is_marked = is_gpu() && recorder->marks_new_memory();
  if (space == Space::device && (recorder->drops_compute() || is_marked)) {
    cudaDeviceSynchronize();  // Memory from cudaMallocAsync is not there until its stream says so.
    cudaMemset(*pointer, recorder->drops_compute() ? 0 : cpu_device::new_memory_filler, bytes);
    cudaDeviceSynchronize();
  }
  return status;
}

cudaError_t note_free(cudaError_t status, const void* pointer) {
  Recorder* recorder = Recorder::active();
  if (recorder != nullptr && status == cudaSuccess) recorder->freed(pointer);
  return status;
}

// A call is described only after it has succeeded. Questions about a faulty one could fail too, and
// replace the error that the checked code is about to ask for.

void intercept_copy(const CopyRequest& request, const std::function<bool()>& call) {
  bool succeeded = false;
  if (keeps_timeline() && request.bytes > 0) {
    time_copy(request, [&] { succeeded = call(); });
  } else {
    succeeded = call();
  }
  Recorder* recorder = Recorder::active();
  if (recorder != nullptr && succeeded && request.bytes > 0) recorder->copied(describe(request));
}

cudaError_t intercept_launch(const LaunchRequest& request,
                             const std::function<cudaError_t()>& call) {
  Recorder* recorder = Recorder::active();
  if (recorder == nullptr) return run_launch(request, call);
  if (is_library_kernel(request.kernel)) {
    recorder->used_library(thrust_library);
    return run_launch(request, call);
  }
  const cudaError_t status = recorder->drops_compute() ? cudaSuccess : run_launch(request, call);
  if (status == cudaSuccess) recorder->launched(describe(request));
  return status;
}

cublasStatus_t intercept_product(cublasHandle_t handle, Product product,
                                 const std::function<cublasStatus_t()>& call) {
  Recorder* recorder = Recorder::active();
  if (recorder == nullptr && !keeps_timeline()) return call();

  cudaStream_t stream = nullptr;
  cublasGetStream(handle, &stream);
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  if (recorder == nullptr || !recorder->drops_compute()) {
    time_operation("cuBLAS", Engine::compute, stream, [&] { status = call(); });
  }
  product.stream = stream;
  if (recorder != nullptr && status == CUBLAS_STATUS_SUCCESS) recorder->multiplied(product);
  return status;
}

}  // namespace ladder::device
