#include <algorithm>

#include "cpu_device/engine/grid.hpp"
#include "cpu_device/engine/vectorized.hpp"

namespace ladder::cpu_device::engine {
namespace {

/// Activates the ready lanes at the lowest position, and returns their instruction.
const Instruction* gather(Warp& warp) {
  const auto last = static_cast<u32>(warp.grid->kernel.code.size());
  PerLane<u32> places;
  u32 lowest = last;
  for (int lane = 0; lane < lane_count; ++lane) {
    const u32 position = warp.positions[lane];
    places[lane] = (warp.ready & Warp::lane_bits[lane]) != 0 ? position : last;
    lowest = std::min(lowest, places[lane]);
  }
  u32 second = last;
  Lanes active = 0;
  for (int lane = 0; lane < lane_count; ++lane) {
    const u32 word = places[lane] == lowest ? ~0U : 0;
    warp.active_words[lane] = word;
    active |= word & Warp::lane_bits[lane];
    second = std::min(second, places[lane] | word);
  }
  warp.active = active;
  warp.is_whole = active == warp.live;
  warp.limit = warp.code + second;
  return warp.code + lowest;
}

template <bool IsTraced>
void run_ready_lanes(Warp& warp) {
  while (warp.ready != 0) {
    const Instruction* at = gather(warp);
    do {
      if constexpr (IsTraced) warp.grid->tell(warp, *at);
      if (warp.has_marks) [[unlikely]]
        carry_marks(warp, *at);
      at = at->run(warp, *at);
    } while (at < warp.limit);
    if (warp.active != 0) warp.park(warp.active, at);
  }
}

}  // namespace

void Warp::run() {
  static const auto run_untraced = vectorized<run_ready_lanes<false>>();
  polling_turns = 0;
  grid->is_traced ? run_ready_lanes<true>(*this) : run_untraced(*this);
}

}  // namespace ladder::cpu_device::engine
