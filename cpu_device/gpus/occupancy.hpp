/// @file
/// How many blocks of a kernel a multiprocessor holds at once.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cpu_device/gpus/gpu_table.hpp"

namespace ladder::cpu_device {

/// What ptxas gives one kernel.
struct KernelResources {
  int registers = 0;              ///< For each thread.
  std::int64_t shared_bytes = 0;  ///< Static, for each block.
  int stack_bytes = 0;            ///< Each thread's local memory, for arrays and spills.
  int spill_store_bytes = 0;      ///< In the code, however often it runs.
  int spill_load_bytes = 0;
};

/// Reads what `ptxas -v` printed. The kernels are by their mangled names.
std::map<std::string, KernelResources> parse_ptxas_report(const std::string& report);

struct Occupancy {
  int blocks = 0;
  double share = 0;   ///< Of the multiprocessor's places for warps.
  std::string limit;  ///< What runs out first: "threads", "blocks", "registers" or "shared memory".
};

Occupancy occupancy_of(const GpuTable& gpu, const KernelResources& kernel, int block_threads,
                       std::int64_t dynamic_shared_bytes);

}  // namespace ladder::cpu_device
