/// @file
/// Lets clang parse a `.cu` file, for editors and clang-tidy. No build uses it.
///
/// clang's own preparation of NVIDIA's headers knows only the releases that came before it. So this
/// reads them as nvcc would, except that each function that they declare may run on either side.
#ifndef LADDER_EDITOR_H
#define LADDER_EDITOR_H
#pragma clang system_header

// The order matters throughout.
// clang-format off

// Kernels may call C's library, and the rest of the standard library belongs to the host.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#pragma clang force_cuda_host_device end
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define CCCL_IGNORE_DEPRECATED_CUDA_BELOW_12
#define CCCL_DISABLE_CTK_COMPATIBILITY_CHECK
#define __syncthreads __syncthreads_on_either_side
#pragma clang force_cuda_host_device begin
#include <cuda_runtime_api.h>

// NVIDIA declares the standard library's mathematics again, which only nvcc accepts.
namespace ladder_std { using namespace std; }
#define std ladder_std
#include <crt/math_functions.h>
#undef std

#define __COMMON_FUNCTIONS_H__  // The same for `new`, `printf` and their like.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#pragma clang force_cuda_host_device end
// clang-format on

// clang turns <<<...>>> into a call to this, unless it finds a toolkit that it knows.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                 cudaStream_t stream = nullptr);

#endif
