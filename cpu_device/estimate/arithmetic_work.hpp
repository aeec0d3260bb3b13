/// @file
/// The machine instructions behind one arithmetic instruction of PTX.
#pragma once

#include "cpu_device/engine/translation/opcode.hpp"
#include "cpu_device/estimate/work.hpp"

namespace ladder::cpu_device::estimate {

Work arithmetic_work(const GpuTable& gpu, engine::Opcode opcode,
                     const engine::Instruction& instruction);

}  // namespace ladder::cpu_device::estimate
