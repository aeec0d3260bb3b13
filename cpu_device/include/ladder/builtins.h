/// @file
/// The variables that tell a thread where it is.
#pragma once

#include "../vector_types.h"

// Variables rather than macros, because host code may have its own `blockDim`. The runtime sets
// them when it switches threads; to checked code they are constant, so reading them is unchecked.
extern "C" const uint3 threadIdx;
extern "C" const uint3 blockIdx;
extern "C" const dim3 blockDim;
extern "C" const dim3 gridDim;
constexpr int warpSize = 32;
