#include "cpu_device/runtime/kernels/launch_limits.hpp"

#include <fmt/core.h>
#include "common/report/units.hpp"
#include "cpu_device/runtime/estimates/chosen_gpu.hpp"
#include "cpu_device/runtime/estimates/optimized_code.hpp"
#include "cpu_device/runtime/limits.hpp"
#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {
namespace {

constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

[[noreturn]] void reject_launch(const std::string& reason, cudaError_t error = bad_shape,
                                const Place& place = {}) {
  throw Failure{error, reason, Kind::launch, place};
}

std::string counted(size_t count) { return format_count(static_cast<double>(count)); }

void check_extent(const std::array<engine::u32, 3>& sizes, const int (&limits)[3],
                  const char* whole, const char* parts) {
  for (int axis = 0; axis < 3; ++axis) {
    if (sizes[axis] == 0) {
      reject_launch(fmt::format(
          "its {} has 0 {} in {}.\nDoes a division round down, or is there nothing to do?", whole,
          parts, "xyz"[axis]));
    }
    if (sizes[axis] > static_cast<unsigned>(limits[axis])) {
      reject_launch(
          fmt::format("its {} has {} {} in {}, and the limit is {}.\nHow else can the "
                      "work be divided? In <<< >>> the grid comes first.",
                      whole, counted(sizes[axis]), parts, "xyz"[axis], counted(limits[axis])));
    }
  }
}

Place first_use_of(KernelEntry& kernel, const ptx::Variable& variable) {
  for (const engine::Site& site : kernel.code().sites) {
    if (site.statement == nullptr) continue;
    for (const ptx::Operand& operand : site.statement->operands) {
      if (operand.name == variable.name) return kernel.module.place_of(site.statement->location);
    }
  }
  return {};
}

void check_static_shared(KernelEntry& kernel) {
  size_t bytes = 0;
  for (const ptx::Variable* variable : std::span(kernel.code().shared).subspan(1)) {
    if (variable != &engine::reserved_shared) bytes += variable->bytes;
    if (bytes <= limits::default_shared_bytes) continue;
    reject_launch(
        fmt::format("with '{}', a block needs {} bytes of shared memory, and a GPU gives it {}.\n"
                    "Use smaller tiles, or dynamic shared memory, of which cudaFuncSetAttribute "
                    "allows more.",
                    kernel.module.naming_of(*variable).name, counted(bytes),
                    counted(limits::default_shared_bytes)),
        cudaErrorLaunchOutOfResources, first_use_of(kernel, *variable));
  }
}

void check_dynamic_shared(const KernelEntry& kernel, size_t bytes) {
  if (bytes <= kernel.most_dynamic_shared_bytes()) return;
  const size_t most_bytes = most_shared_bytes() - kernel.code().static_shared_bytes();
  const std::string asked =
      fmt::format("it asks for {} bytes of dynamic shared memory", counted(bytes));
  if (bytes <= most_bytes) {
    reject_launch(
        fmt::format("{}, and may have {}.\ncudaFuncSetAttribute can raise that limit to {}.", asked,
                    counted(kernel.most_dynamic_shared_bytes()), counted(most_bytes)),
        cudaErrorInvalidValue);
  }
  reject_launch(fmt::format("{}, and no setting gives it more than {}.\nWhich part of the data can "
                            "stay in global memory? Or is "
                            "the third value in <<< >>> meant to be the stream?",
                            asked, counted(most_bytes)),
                cudaErrorInvalidValue);
}

}  // namespace

void check_launch(KernelEntry& kernel, const engine::GridShape& shape) {
  check_extent(shape.threads, limits::block_extent, "block", "threads");
  check_extent(shape.blocks, limits::grid_extent, "grid", "blocks");
  const int threads = shape.block_threads();
  if (threads > limits::block_threads) {
    reject_launch(fmt::format(
        "its block has {} x {} x {} threads, and the limit is {} in all.\nHow else can the work be "
        "divided?",
        shape.threads[0], shape.threads[1], shape.threads[2], counted(limits::block_threads)));
  }
  if (threads > kernel.most_threads()) {
    reject_launch(fmt::format("it has {} threads in a block, and its __launch_bounds__ allow "
                              "{}.\nWhich of the two should change?",
                              threads, kernel.most_threads()),
                  cudaErrorInvalidValue, kernel.place());
  }
  const int registers = resources_of(kernel).registers;
  if (occupancy_of(gpu(), {registers}, threads, 0).blocks == 0) {
    reject_launch(fmt::format("its {} threads take {} registers each, and a block can have {} in "
                              "all.\nUse a smaller block, or tell "
                              "the compiler its size with __launch_bounds__.",
                              threads, registers, format_count(gpu().registers_per_multiprocessor)),
                  cudaErrorLaunchOutOfResources, kernel.place());
  }
  check_static_shared(kernel);
  check_dynamic_shared(kernel, shape.dynamic_shared_bytes);
  const auto most_blocks = static_cast<int>(
      resident_blocks(kernel, threads, shape.dynamic_shared_bytes) * gpu().multiprocessors);
  if (shape.is_cooperative && shape.block_count() > most_blocks) {
    reject_launch(fmt::format("its {} blocks must all run at once, and this device has room for "
                              "{}.\nWhich call says how many "
                              "blocks fit on a multiprocessor?",
                              shape.block_count(), most_blocks),
                  cudaErrorCooperativeLaunchTooLarge);
  }
}

int resident_blocks(const KernelEntry& kernel, int block_threads, size_t dynamic_shared_bytes) {
  if (block_threads > kernel.most_threads() ||
      dynamic_shared_bytes > kernel.most_dynamic_shared_bytes())
    return 0;
  return occupancy_of(gpu(), resources_of(kernel), block_threads,
                      static_cast<std::int64_t>(dynamic_shared_bytes))
      .blocks;
}

KernelResources resources_of(const KernelEntry& kernel) {
  if (const std::optional<OptimizedKernel> found = optimized(kernel)) return found->resources;
  constexpr int harmless_registers = 32;  // The most that never limits occupancy.
  return {harmless_registers, static_cast<std::int64_t>(kernel.code().static_shared_bytes())};
}

}  // namespace ladder::cpu_device
