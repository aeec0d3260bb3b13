/// @file
/// What a texture object or a surface object stands for.
#pragma once

#include "cpu_device/engine/instruction.hpp"
#include "cpu_device/ptx/module.hpp"

namespace ladder::cpu_device::engine {

struct Texture {
  /// What lies outside. In the order of `cudaTextureAddressMode`.
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };

  u64 address = 0;
  std::array<s64, 3> extents{};  ///< In texels. Layers, and a cube's faces, lie along the last.
  std::array<u64, 3> strides{};  ///< In bytes, so the first is the size of a texel.
  ptx::Type channel{};
  std::array<Edge, 3> edges{};
  std::array<float, 4> border{};
  bool is_filtered = false;
  bool has_unit_coordinates = false;
  bool has_unit_values = false;  ///< Integers are read as fractions of their range.
};

}  // namespace ladder::cpu_device::engine
