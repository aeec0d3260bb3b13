#include "cpu_device/gpus/occupancy.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/report/text.hpp"

namespace ladder::cpu_device {
namespace {

/// The number that stands before `words` in the line, or `otherwise`.
int number_before(const std::string& line, const std::string& words, int otherwise) {
  const size_t end = line.find(' ' + words);
  if (end == std::string::npos) return otherwise;
  return static_cast<int>(std::strtol(&line[line.rfind(' ', end - 1) + 1], nullptr, 10));
}

double round_up(double count, double unit) { return std::ceil(count / unit) * unit; }

}  // namespace

std::map<std::string, KernelResources> parse_ptxas_report(const std::string& report) {
  const std::string heading = "Function properties for ";
  std::map<std::string, KernelResources> kernels;
  KernelResources* it = nullptr;
  for (const std::string& line : split_lines(report)) {
    if (const size_t at = line.find(heading); at != std::string::npos)
      it = &kernels[trim(line.substr(at + heading.size()))];
    if (it == nullptr) continue;
    it->registers = number_before(line, "registers", it->registers);
    it->shared_bytes = number_before(line, "bytes smem", static_cast<int>(it->shared_bytes));
    it->stack_bytes = number_before(line, "bytes stack frame", it->stack_bytes);
    it->spill_store_bytes = number_before(line, "bytes spill stores", it->spill_store_bytes);
    it->spill_load_bytes = number_before(line, "bytes spill loads", it->spill_load_bytes);
  }
  return kernels;
}

Occupancy occupancy_of(const GpuTable& gpu, const KernelResources& kernel, int block_threads,
                       std::int64_t dynamic_shared_bytes) {
  constexpr double warp_lanes = 32;
  constexpr double schedulers = 4;  // Each has a quarter of the registers, for its own warps.
  const double warps = std::ceil(block_threads / warp_lanes);
  const double warp_registers = round_up(std::max(kernel.registers, 1) * warp_lanes, 256);
  const double warps_with_registers =
      schedulers * std::floor(gpu.registers_per_multiprocessor / schedulers / warp_registers);
  const double shared_bytes = round_up(
      static_cast<double>(kernel.shared_bytes + dynamic_shared_bytes + reserved_shared_bytes(gpu)),
      gpu.compute_capability < 80 ? 256 : 128);

  const std::pair<double, const char*> rooms[] = {
      {gpu.threads_per_multiprocessor / warp_lanes / warps, "threads"},
      {gpu.blocks_per_multiprocessor, "blocks"},
      {warps_with_registers / warps, "registers"},
      {gpu.shared_bytes_per_multiprocessor / std::max(shared_bytes, 1.0), "shared memory"}};
  const auto [room, limit] = *std::min_element(
      std::begin(rooms), std::end(rooms), [](const auto& left, const auto& right) {
        return std::floor(left.first) < std::floor(right.first);
      });
  const double blocks = std::floor(room);
  return {static_cast<int>(blocks), blocks * warps * warp_lanes / gpu.threads_per_multiprocessor,
          limit};
}

}  // namespace ladder::cpu_device
