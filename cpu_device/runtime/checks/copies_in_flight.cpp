#include "cpu_device/runtime/checks/copies_in_flight.hpp"

#include "cpu_device/runtime/memory/byte_ranges.hpp"

namespace ladder::cpu_device {

void CopiesInFlight::start(const engine::Warp& warp, const engine::Request& request) {
  warps_.resize(limits::block_warps);
  OfWarp& own = warps_[warp.index];
  own.copies.push_back({request, own.committed_groups});
  own.copies.back().request.staged = nullptr;
}

void CopiesInFlight::commit(const engine::Warp& warp, engine::Lanes lanes) {
  warps_.resize(limits::block_warps);
  for_each_lane(lanes, [&](int lane) { ++warps_[warp.index].committed_groups[lane]; });
}

std::vector<engine::Request> CopiesInFlight::land(const engine::Warp& warp,
                                                  const engine::Synchronization& wait) {
  std::vector<engine::Request> landed;
  if (warps_.empty()) return landed;
  OfWarp& own = warps_[warp.index];
  for (Copy& copy : own.copies) {
    engine::Lanes lanes = 0;
    for_each_lane(copy.request.lanes & wait.lanes, [&](int lane) {
      if (copy.groups[lane] + wait.newest_groups < own.committed_groups[lane])
        lanes |= lane_bit(lane);
    });
    if (lanes == 0) continue;
    engine::Request& part = landed.emplace_back(copy.request);
    part.lanes = lanes;
    part.following &= lanes & lanes << 1;
    part.repeating &= lanes & lanes << 1;
    copy.request.lanes &= ~lanes;
  }
  std::erase_if(own.copies, [](const Copy& copy) { return copy.request.lanes == 0; });
  return landed;
}

std::optional<engine::ThreadAt> CopiesInFlight::copier_to(Address address) const {
  std::optional<engine::ThreadAt> copier;
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    for (const Copy& copy : warps_[warp].copies) {
      const engine::Request& request = copy.request;
      for_each_lane(request.lanes, [&](int lane) {
        const ByteRange target{request.addresses[lane], request.addresses[lane] + request.bytes};
        if (!copier && target.contains(address))
          copier = {warp * limits::warp_lanes + lane, request.instruction};
      });
    }
  }
  return copier;
}

void CopiesInFlight::clear() {
  for (OfWarp& warp : warps_) warp.copies.clear();
}

}  // namespace ladder::cpu_device
