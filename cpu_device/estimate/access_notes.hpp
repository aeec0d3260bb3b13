/// @file
/// Turns the requests of one instruction into its Access.
#pragma once

#include "cpu_device/estimate/trace.hpp"

namespace ladder::cpu_device::estimate {

/// These add to `access`, since one instruction may make several requests.
void note_shared(const engine::Request& request, const Work& work, Access& access);
void note_constant(const engine::Request& request, Access& access);
void note_local(const engine::Warp& warp, const engine::Instruction& instruction, Access& access);

/// @param is_one_place The address is the same for every lane, and ptxas can see that it is.
void note_global(const engine::Request& request, const Work& work, bool is_one_place,
                 Access& access, std::vector<LineUse>& lines);

}  // namespace ladder::cpu_device::estimate
