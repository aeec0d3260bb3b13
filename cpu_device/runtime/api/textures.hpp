/// @file
/// Texture objects and surface objects.
#pragma once

#include "cpu_device/engine/texture.hpp"

namespace ladder::cpu_device {

/// Null unless the handle is live.
const engine::Texture* find_texture(engine::u64 handle);

}  // namespace ladder::cpu_device
