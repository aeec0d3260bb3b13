/// @file
/// What the files of this library that call CUDA share.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <string>

#include "common/device/errors.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder::device {

/// The error check for this library's own CUDA calls.
inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw Error(cudaGetErrorString(status));
}

/// Whether `kernel` belongs to Thrust or CUB.
bool is_library_kernel(const void* kernel);

std::string kernel_name(const void* kernel);

/// Whether operations are being timed: on a GPU, when `LADDER_TIMELINE` names a file to write at
/// exit. The CPU device models a timeline of its own.
bool keeps_timeline();

/// Calls `enqueue`, which puts one operation into `stream`, and adds that to the timeline.
/// @return The status that `enqueue` returned.
int time_operation(const std::string& name, cpu_device::Engine engine, cudaStream_t stream,
                   const std::function<int()>& enqueue);

}  // namespace ladder::device
