/// @file
/// CUDA arrays, which here are plain rows in device memory.
#pragma once

#include <cuda_runtime_api.h>

#include "cpu_device/engine/texture.hpp"

namespace ladder::cpu_device {

/// The texels of `rows.ptr`. An extent of 0 counts as 1. Both throw a `Failure`.
engine::Texture texels_in(const cudaPitchedPtr& rows, cudaExtent extent,
                          const cudaChannelFormatDesc& format);
const engine::Texture& texels_of(cudaArray_const_t array);

}  // namespace ladder::cpu_device
