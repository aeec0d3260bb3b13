/// @file
/// Reductions over a tile of a warp.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

template <typename Value>
struct plus {
  Value operator()(Value left, Value right) const { return left + right; }
};

/// Unlike `std::less`, this gives the lesser value.
template <typename Value>
struct less {
  Value operator()(Value left, Value right) const { return right < left ? right : left; }
};

template <typename Value>
struct greater {
  Value operator()(Value left, Value right) const { return left < right ? right : left; }
};

template <typename Tile, typename Value, typename Combine>
Value reduce(const Tile& tile, Value value, Combine combine) {
  for (int distance = tile.size() / 2; distance > 0; distance /= 2) {
    value = combine(value, tile.shfl_xor(value, distance));
  }
  return value;
}

}  // namespace cooperative_groups
