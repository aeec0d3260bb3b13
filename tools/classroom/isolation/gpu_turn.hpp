/// @file
/// Keeps timed runs apart, among the threads and the shards that share a GPU.
#pragma once

#include "tools/toolchain/descriptor.hpp"

namespace ladder::classroom {

/// Many may hold a turn at once, for work that is not timed.
class GpuTurn {
 public:
  /// Waits while a timed run is under way.
  GpuTurn();

  /// Returns when every other turn has ended or is waiting here. None starts until this one ends.
  void wait_until_alone();

 private:
  Descriptor lock_;
};

}  // namespace ladder::classroom
