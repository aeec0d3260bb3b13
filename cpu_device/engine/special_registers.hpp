/// @file
/// The registers such as `%tid.x`, whose values do not change while a thread runs.
#pragma once

#include <span>
#include <string_view>

#include "cpu_device/engine/instruction.hpp"

namespace ladder::cpu_device::engine {

struct SpecialRegister {
  std::string_view name;
  u32 (*value)(const Warp& warp, int lane);
  bool varies_by_block = false;  ///< Then it is the same in every lane.
};

std::span<const SpecialRegister> special_registers();

}  // namespace ladder::cpu_device::engine
