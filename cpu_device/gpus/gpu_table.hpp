/// @file
/// All that an estimate knows of one model of GPU. `ladder probe --table` measures it, one resource
/// at a time, and the files beside this one are the tables that come with the course.
#pragma once

#include <string>
#include <vector>

#include "common/report/json.hpp"

namespace ladder::cpu_device {

/// What a kind of work takes of a multiprocessor (SM), in cycles of its clock.
struct UnitCost {
  double busy = 0;     ///< How long one warp's instruction keeps the unit from others.
  double latency = 0;  ///< How long its result takes.
};

struct GpuTable {
  std::string name;          ///< "H100"
  bool is_measured = false;  ///< Or else it follows from the specification, and is unchecked.

  // As CUDA reports them.
  double compute_capability = 0;
  double multiprocessors = 0;
  double threads_per_multiprocessor = 0;
  double blocks_per_multiprocessor = 0;
  double registers_per_multiprocessor = 0;
  double shared_bytes_per_multiprocessor = 0;
  double l2_bytes = 0;
  double memory_bytes = 0;
  double clock_hertz = 0;
  double peak_bytes_per_second = 0;

  UnitCost fp32, fp64, integer, integer_multiply;
  UnitCost special;  ///< `ex2`, `rsqrt` and their kin, and conversions.
  UnitCost branch, barrier, shuffle;
  UnitCost shared;               ///< For each pass.
  UnitCost shared_atomic;        ///< For each pass. Lanes with one address take a pass each.
  UnitCost shared_swap;          ///< The same, where an atomic is a loop of compare-and-swap.
  double shared_swap_again = 0;  ///< For each further pass of that, in which other warps interfere.
  UnitCost constant;             ///< For each address.
  double l1_latency = 0;
  UnitCost half_matrix;          ///< For 16 x 8 x 16 multiply-adds.
  UnitCost double_matrix;        ///< For 16 x 8 x 8.
  UnitCost small_double_matrix;  ///< For 8 x 8 x 4.

  // These are an SM's cycles while every SM does the same. A sector has 32 bytes.
  UnitCost l2_read;              ///< For each sector.
  double l2_read_alone = 0;      ///< The same, while only one SM reads.
  double l2_read_line = 0;       ///< The least for each line.
  double l2_write = 0;           ///< For each sector.
  double l2_write_line = 0;      ///< The least for each line.
  double l2_write_part = 0;      ///< The least for each line, if a sector is written in part.
  double l2_atomic = 0;          ///< For each sector.
  double l2_atomic_line = 0;     ///< The least for each line.
  UnitCost memory_read;          ///< For each sector.
  double memory_read_alone = 0;  ///< For a sector whose neighbours are not read.
  double memory_write = 0;       ///< For each sector, between reads.
  UnitCost block;  ///< To start one. Its latency is how long its place stands empty before.
  double warp_start = 0;

  // Cycles of the whole device, for atomics that queue up in one place.
  double crowded_sector = 0;  ///< For each sector, among those of 512 bytes in a row.
  double crowded_word = 0;    ///< For each lane.
  double crowded_float = 0;   ///< For each lane.

  double launch_seconds = 0;  ///< An empty kernel, between two events.
  double call_seconds = 0;    ///< The host's, to queue one operation.
  double copy_seconds = 0;    ///< A copy of a few bytes over the link.
  double upload_bytes_per_second = 0;
  double download_bytes_per_second = 0;
  double both_ways_bytes_per_second = 0;  ///< The two together.
  double pageable_upload_bytes_per_second = 0;
  double pageable_download_bytes_per_second = 0;
  double host_bytes_per_second = 0;          ///< One thread's `memcpy` into pinned memory.
  double host_threads_bytes_per_second = 0;  ///< The same, for all of them together.
  double sgemm_flops_per_second = 0;         ///< cuBLAS, on large matrices.
  double dgemm_flops_per_second = 0;
};

/// Of shared memory, which the driver keeps for itself in each block.
inline int reserved_shared_bytes(const GpuTable& gpu) {
  return gpu.compute_capability < 80 ? 0 : 1024;
}

Json to_json(const GpuTable& table);

/// @throws JsonError, which names the key, if a figure is missing or not above 0.
GpuTable gpu_table_from(const Json& json);

/// The environment variable that chooses the GPU which the CPU device stands for.
constexpr const char* gpu_variable = "LADDER_FOR";

/// "a100", "h100" and so on.
std::vector<std::string> known_gpus();

/// One of `known_gpus()`, or the path of a table. An empty `choice` means the H100.
/// @throws std::runtime_error, with the remedy, if it is neither.
GpuTable load_gpu_table(const std::string& choice);

/// "an H100", or for a table that nobody measured, "a T4 (unchecked)".
std::string with_article(const GpuTable& table);

}  // namespace ladder::cpu_device
