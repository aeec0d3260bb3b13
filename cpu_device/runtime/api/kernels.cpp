// Launching kernels, and asking about them.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/report/units.hpp"
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

constinit thread_local const KernelCall* announced_call = nullptr;

struct KernelRecord {
  size_t dynamic_limit_bytes = limits::default_shared_bytes;
  bool opted_in = false;
  size_t static_shared_bytes = 0;  ///< Known once the kernel has run.
};

using KernelRecords = std::map<const void*, KernelRecord>;

/// Where the compiler chose the function, any kernel's permission may be this one's.
KernelRecord permissions_of(const void* kernel, bool deduced) {
  auto& records = lasting<KernelRecords>();
  KernelRecord found = records[kernel];
  for (const auto& [other_kernel, other] : records) {
    if (deduced && other.dynamic_limit_bytes > found.dynamic_limit_bytes) found = other;
  }
  return found;
}

[[noreturn]] void reject_launch(const std::string& reason,
                                cudaError_t error = cudaErrorInvalidConfiguration) {
  throw Failure{error, reason, Kind::launch};
}

void check_extent(dim3 extent, const int (&limits)[3], const char* whole, const char* parts) {
  const unsigned sizes[] = {extent.x, extent.y, extent.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (sizes[axis] == 0) {
      reject_launch(
          fmt::format("its {} has 0 {} in {}.\nDoes a division round down, or is there "
                      "nothing to do?",
                      whole, parts, "xyz"[axis]));
    }
    if (sizes[axis] > static_cast<unsigned>(limits[axis])) {
      reject_launch(fmt::format(
          "its {} has {} {} in {}, and the limit is {}.\nHow else can the "
          "work be divided? In <<< >>> the grid comes first.",
          whole, format_count(sizes[axis]), parts, "xyz"[axis], format_count(limits[axis])));
    }
  }
}

void check_shape(const LaunchShape& shape, size_t dynamic_limit_bytes) {
  check_extent(shape.block, limits::block_extent, "block", "threads");
  check_extent(shape.grid, limits::grid_extent, "grid", "blocks");
  const dim3 block = shape.block;
  if (block.x * block.y * block.z > limits::block_threads) {
    reject_launch(
        fmt::format("its block has {} x {} x {} threads, and the limit is {} in all.\nHow "
                    "else can the work be divided?",
                    block.x, block.y, block.z, format_count(limits::block_threads)));
  }
  if (shape.shared_bytes > dynamic_limit_bytes) {
    reject_launch(fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}.\n"
                              "cudaFuncSetAttribute can raise that limit. Is the third value in "
                              "<<< >>> meant to be the stream?",
                              format_count(static_cast<double>(shape.shared_bytes)),
                              format_count(static_cast<double>(dynamic_limit_bytes))),
                  cudaErrorInvalidValue);
  }
}

void launch_kernel(const void* kernel, const KernelCall& call, const LaunchShape& shape,
                   void** arguments) {
  require_working_device();
  const StreamId stream = queue().stream_of(shape.stream);
  const KernelRecord permissions = permissions_of(kernel, call.deduced);
  check_shape(shape, permissions.dynamic_limit_bytes);

  Launch launch(call, arguments, shape,
                permissions.opted_in ? limits::opt_in_shared_bytes : limits::default_shared_bytes);
  queue().submit(stream, launch.run());
  size_t& static_bytes = lasting<KernelRecords>()[kernel].static_shared_bytes;
  static_bytes = std::max(static_bytes, launch.static_shared_bytes);
}

}  // namespace

void announce_launch(const KernelCall* call) { announced_call = call; }

void expect_launch_bounds(int most_threads, int /*least_blocks*/, int /*most_cluster_blocks*/) {
  const size_t threads = kernel_thread().launch->scheduler.threads().size();
  if (threads <= static_cast<size_t>(most_threads)) return;
  report(
      Kind::launch, here(),
      fmt::format("This kernel is launched with {} threads in a block, and its __launch_bounds__ "
                  "allow {}.\nOn a GPU it would not start. Which of the two should change?",
                  threads, most_threads));
  Scheduler::abandon(cudaErrorInvalidValue);
}

extern "C" {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  const KernelCall* const call = std::exchange(announced_call, nullptr);
  if (call == nullptr) refuse_feature("cudaLaunchKernel with the kernel in a void* variable");
  const std::string name = std::string("The launch of ") + call->names.kernel;
  return api_call(running_thread == nullptr ? name.c_str() : "a launch", [&] {
    launch_kernel(kernel, *call, {grid, block, shared_bytes, stream}, arguments);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api_call(__func__, [&] {
    const KernelRecord& record = lasting<KernelRecords>()[kernel];
    result_at(attributes) = {};
    attributes->sharedSizeBytes = record.static_shared_bytes;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(record.dynamic_limit_bytes);
    attributes->maxThreadsPerBlock = limits::block_threads;
    attributes->numRegs = 32;  // The most that never limits occupancy.
    attributes->ptxVersion = attributes->binaryVersion = 75;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api_call(__func__, [&] {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 && value <= limits::opt_in_shared_bytes,
            "a block can have at most 227 KiB of shared memory.");
    KernelRecord& record = lasting<KernelRecords>()[kernel];
    record.dynamic_limit_bytes = value;
    record.opted_in = true;
  });
}

// Static shared memory is left out. It is unknown before the first launch, and a grid that is sized
// from this answer must be the same every time.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/,
                                                          int block_threads, size_t shared_bytes) {
  return api_call(__func__, [&] {
    require(block_threads > 0, "a block needs at least one thread.");
    const int warps = (block_threads - 1) / limits::warp_lanes + 1;
    const int by_threads = limits::multiprocessor_threads / limits::warp_lanes / warps;
    const auto by_shared = static_cast<int>(limits::multiprocessor_shared_bytes /
                                            (shared_bytes + limits::reserved_shared_bytes));
    const int fitting = std::min({limits::multiprocessor_blocks, by_threads, by_shared});
    result_at(blocks) = block_threads <= limits::block_threads ? fitting : 0;
  });
}
}

}  // namespace ladder::cpu_device
