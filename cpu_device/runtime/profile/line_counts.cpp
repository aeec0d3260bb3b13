#include "cpu_device/runtime/profile/line_counts.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "cpu_device/lanes.hpp"

namespace ladder::cpu_device {
namespace {

std::vector<std::int64_t> offsets_of(const Request& request, Address origin) {
  Address lowest = UINTPTR_MAX;
  for_each_lane(request.lanes,
                [&](int lane) { lowest = std::min(lowest, request.addresses[lane]); });
  if (origin == 0) origin = lowest - lowest % 128;
  std::vector<std::int64_t> offsets(limits::warp_lanes, -1);
  for_each_lane(request.lanes, [&](int lane) {
    offsets[lane] = static_cast<std::int64_t>(request.addresses[lane] - origin);
  });
  return offsets;
}

/// Whether each lane takes the bytes beside those that it took in the earlier request.
bool adjoins(const Request& request, const Request& earlier) {
  bool is_beside = (request.lanes & ~earlier.lanes) == 0;
  for_each_lane(request.lanes, [&](int lane) {
    const Address now = request.addresses[lane];
    const Address before = earlier.addresses[lane];
    is_beside &= now == before + earlier.lane_bytes || now + request.lane_bytes == before;
  });
  return is_beside;
}

}  // namespace

LineCounts::Tally& LineCounts::tally(const std::string& kernel, const Place& place, bool shared,
                                     bool store, int bytes) {
  const Tally fresh{{place.file, place.line, kernel, shared, store, bytes, 0, 0, 0, 0, {}}};
  return tallies_.try_emplace({place.file, place.line, kernel, shared, store, bytes}, fresh)
      .first->second;
}

void LineCounts::count(Tally& tally, const Request& request, Address origin) {
  const Cost cost = tally.traffic.shared ? shared_wavefronts(request) : global_sectors(request);
  tally.traffic.requests += 1;
  tally.traffic.bytes += std::int64_t{std::popcount(request.lanes)} * request.lane_bytes;
  tally.traffic.cost += cost.actual;
  tally.traffic.ideal_cost += cost.ideal;
  if (cost.actual > tally.worst_cost) {
    tally.worst_cost = cost.actual;
    tally.traffic.worst_offsets = offsets_of(request, origin);
  }
  if (tally.traffic.shared) return;
  count_piece(tally.traffic, request);
  for_each_lane(request.lanes, [&](int lane) {
    const Address now = request.addresses[lane];
    if (std::exchange(last_addresses_[lane], now) == now)
      tally.traffic.repeated_bytes += request.lane_bytes;
  });
}

void LineCounts::count_piece(LineTraffic& traffic, const Request& request) {
  const bool is_full = pieces_.size() * request.lane_bytes >= widest_bytes;
  if (is_full || !adjoins(request, last_piece_)) pieces_.clear();
  pieces_.push_back(&traffic);
  last_piece_ = request;
  for (LineTraffic* piece : pieces_)
    piece->pieces = std::max(piece->pieces, static_cast<int>(pieces_.size()));
}

std::vector<LineTraffic> LineCounts::lines() const {
  std::vector<LineTraffic> lines;
  lines.reserve(tallies_.size());
  for (const auto& [key, sum] : tallies_) lines.push_back(sum.traffic);
  return lines;
}

}  // namespace ladder::cpu_device
