/// @file
/// The one copy that all of `cudaMemcpy`'s relatives come down to.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <optional>

namespace ladder::cpu_device {

struct Copy {
  void* to;
  size_t to_pitch;
  const void* from;
  size_t from_pitch;
  size_t row_bytes;
  size_t rows;
  cudaMemcpyKind kind;
};

/// Without a stream, the copy is a blocking one. Throws a `Failure`.
void run_copy(const Copy& copy, std::optional<cudaStream_t> stream);

/// How often the host has written device memory, by a copy or a memset.
std::int64_t host_write_count();

}  // namespace ladder::cpu_device
