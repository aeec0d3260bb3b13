/// @file
/// NVIDIA's compiler alone lacks this header. Without a profiler, its calls do nothing.
#pragma once

#include <cuda_runtime_api.h>

extern "C" {
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
}
