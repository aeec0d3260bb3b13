/// @file
/// Lets an editor's clang parse a `.cu` file, with any CUDA Toolkit or none. No build uses it.
#ifndef LADDER_EDITOR_H
#define LADDER_EDITOR_H
#pragma clang system_header

// The CPU device's qualifiers are empty, and clang needs real ones.
#include "ladder/qualifiers.h"
#undef __host__
#undef __device__
#undef __global__
#undef __constant__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))

// Kernels may call C's library, and the rest of the standard library belongs to the host.
#include <bits/c++config.h>
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#pragma clang force_cuda_host_device end
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <bits/stdc++.h>

// The CPU device's headers do not say which side a function runs on, so let all run on both.
#define __syncthreads __syncthreads_on_either_side
#pragma clang force_cuda_host_device begin
#include "ladder_prelude.h"
// These need the prelude.
#include "cooperative_groups.h"
#include "cooperative_groups/reduce.h"
#include "cuda_pipeline.h"
#include "curand_kernel.h"
#pragma clang force_cuda_host_device end

// clang turns <<<...>>> into a call to one of these, depending on the toolkit that it finds.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                 cudaStream_t stream = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                           cudaStream_t stream = nullptr);

#endif
