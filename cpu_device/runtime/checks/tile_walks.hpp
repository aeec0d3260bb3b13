/// @file
/// Finds a `wmma` stride that is shorter than the matrix's lines. No access need leave the buffer
/// for that: tiles that follow one another along a line run on into the next.
#pragma once

#include <map>
#include "cpu_device/engine/observer.hpp"
#include "cpu_device/runtime/checks/kernel_thread.hpp"

namespace ladder::cpu_device {

class TileWalks {
 public:
  void check(KernelThread thread, const engine::MatrixTile& tile);
  void clear() { walks_.clear(); }

 private:
  struct Walk {
    Address next = 0;
    std::uint64_t elements = 0;  ///< Of each line, so far.
  };

  std::map<std::pair<int, const engine::Instruction*>, Walk> walks_;  ///< By warp too.
};

}  // namespace ladder::cpu_device
