/// @file
/// Running nvcc on a file, for either device.
#pragma once

#include "tools/toolchain/compile.hpp"
#include "tools/toolchain/job.hpp"

namespace ladder::toolchain {

/// `host_options` go to g++, and may hold any characters.
/// @throws SetupError if nvcc cannot compile anything.
Compiled compile_with_nvcc(const Source& source, const Arguments& options,
                           const Arguments& host_options = {});

/// Only the device code. Empty if nvcc fails.
std::filesystem::path ptx_from_nvcc(const Source& source, const Arguments& options,
                                    const Arguments& host_options);

}  // namespace ladder::toolchain
