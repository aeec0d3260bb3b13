/// @file
/// A block's asynchronous copies. Their bytes move at once, but count as unwritten until the wait,
/// and as written by the waiting thread then. So other threads need a barrier after the wait.
#pragma once

#include <optional>
#include <vector>
#include "cpu_device/engine/warp.hpp"
#include "cpu_device/runtime/access.hpp"
#include "cpu_device/runtime/limits.hpp"

namespace ladder::cpu_device {

class CopiesInFlight {
 public:
  void start(const engine::Warp& warp, const engine::Request& request);
  void commit(const engine::Warp& warp, engine::Lanes lanes);

  /// Takes out the copies that the wait is for, as requests of the lanes that made them.
  std::vector<engine::Request> land(const engine::Warp& warp, const engine::Synchronization& wait);

  /// The thread that has yet to wait for its copy to this address, and where that began.
  std::optional<engine::ThreadAt> copier_to(Address address) const;

  void clear();

 private:
  struct Copy {
    engine::Request request;
    engine::PerLane<int> groups;
  };
  struct OfWarp {
    std::vector<Copy> copies;
    engine::PerLane<int> committed_groups{};
  };

  std::vector<OfWarp> warps_;
};

}  // namespace ladder::cpu_device
