/// @file
/// cuRAND's functions for kernels, as curand_kernel.h declares them.
#pragma once

#include "cpu_device/engine/program.hpp"

namespace ladder::cpu_device {

engine::u64 start_random(const engine::NativeCaller& caller,
                         std::span<const engine::u64> arguments);
engine::u64 skip_random(const engine::NativeCaller& caller, std::span<const engine::u64> arguments);
engine::u64 draw_random(const engine::NativeCaller& caller, std::span<const engine::u64> arguments);
engine::u64 encrypt_counter(const engine::NativeCaller& caller,
                            std::span<const engine::u64> arguments);

}  // namespace ladder::cpu_device
