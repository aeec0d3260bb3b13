/// @file
/// The requests of warps, summed for each line.
#pragma once

#include <array>
#include <map>
#include <tuple>

#include "cpu_device/inspect.hpp"
#include "cpu_device/runtime/profile/request_cost.hpp"
#include "cpu_device/runtime/reporting/places.hpp"

namespace ladder::cpu_device {

class LineCounts {
 public:
  /// The widest load or store that a lane can make.
  static constexpr size_t widest_bytes = 16;

  struct Tally {
    LineTraffic traffic;
    int worst_cost = 0;
  };

  /// It lasts as long as the counts.
  Tally& tally(const std::string& kernel, const Place& place, bool shared, bool store, int bytes);

  /// Offsets are shown from `origin`; for 0, from a multiple of 128 before the lowest address.
  void count(Tally& tally, const Request& request, Address origin);

  std::vector<LineTraffic> lines() const;

 private:
  void count_piece(LineTraffic& traffic, const Request& request);

  std::map<std::tuple<std::string, int, std::string, bool, bool, int>, Tally> tallies_;

  /// Who made the latest requests that one wide request could replace, and the last of those.
  std::vector<LineTraffic*> pieces_;
  Request last_piece_{};

  std::array<Address, limits::warp_lanes> last_addresses_{};  ///< Of each lane, in global memory.
};

}  // namespace ladder::cpu_device
