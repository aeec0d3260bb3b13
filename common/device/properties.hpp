/// @file
/// The device that this program was linked for: its figures, and waiting for it.
#pragma once

#include <cstdint>
#include <string>

#include "cpu_device/estimates.hpp"

namespace ladder::device {

struct Properties {
  std::string name;
  int compute_capability = 0;  ///< 90 for sm_90.
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int registers_per_multiprocessor = 0;
  std::int64_t shared_bytes_per_multiprocessor = 0;
  std::int64_t l2_bytes = 0;
  std::int64_t memory_bytes = 0;
  double clock_hertz = 0;
  double memory_bytes_per_second = 0;  ///< From the memory's clock and the width of its bus.
};

/// False on the CPU device, whose times say nothing about a GPU's.
bool is_gpu();

/// Whether the CPU device only estimates what a GPU would take. Nothing then has a result.
inline bool is_estimating() { return cpu_device::sampling() == cpu_device::Sampling::all; }

/// Whether cases should be as large as a GPU needs.
inline bool has_gpu_sizes() { return is_gpu() || is_estimating(); }

/// How many devices this process can see.
int count();

/// Shares out the devices among a machine's processes, of which this is number `turn`. Call it
/// before any other use of the device.
void choose(int turn);

/// @throws Unavailable if the device cannot be used.
const Properties& properties();

/// Waits for all streams, but leaves a failed launch for whoever asks next.
/// @throws Error if a kernel crashed.
void wait_for_kernels();

/// The same, and it also throws if a launch failed and nobody looked.
void synchronize();

}  // namespace ladder::device
