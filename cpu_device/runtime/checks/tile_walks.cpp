#include "cpu_device/runtime/checks/tile_walks.hpp"

#include <fmt/core.h>
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

void TileWalks::check(KernelThread thread, const engine::MatrixTile& tile) {
  Walk& walk = walks_[{thread.index, tile.instruction}];
  walk.elements = (tile.address == walk.next ? walk.elements : 0) + tile.line_elements;
  walk.next = tile.address + tile.line_elements * tile.element_bytes;
  // A stride of 0 repeats one line on purpose, as for a bias.
  if (tile.stride == 0 || walk.elements <= tile.stride ||
      !is_first_at(Kind::out_of_bounds, to_address(tile.instruction)))
    return;
  report(Kind::out_of_bounds, here(),
         fmt::format("The warp of {} has come {} elements along a matrix whose stride is given as "
                     "{}, so its tiles run "
                     "into the next row or column.\nThe stride is the distance from one row of a "
                     "row-major matrix to "
                     "the next. Which of the matrix's sizes is that?",
                     thread.name(), walk.elements, tile.stride),
         Severity::warning);
}

}  // namespace ladder::cpu_device
