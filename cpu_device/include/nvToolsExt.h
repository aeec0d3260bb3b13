/// @file
/// The name that NVTX's header had before CUDA 13.
#pragma once

#include <nvtx3/nvToolsExt.h>
