#include "cpu_device/runtime/profile/request_cost.hpp"

#include <algorithm>
#include <span>

#include "cpu_device/lanes.hpp"

namespace ladder::cpu_device {
namespace {

constexpr int sector_bytes = 32;
constexpr int bank_bytes = 4;
constexpr int bank_count = 32;

/// The different units of `unit_bytes` in which these lanes' addresses lie.
class DistinctUnits {
 public:
  DistinctUnits(const Request& request, unsigned lanes, unsigned unit_bytes) {
    const int shift = std::countr_zero(unit_bytes);
    Address* end = units_.data();
    for_each_lane(lanes, [&](int lane) { *end++ = request.addresses[lane] >> shift; });
    if (!std::is_sorted(units_.data(), end)) std::sort(units_.data(), end);
    count_ = static_cast<int>(std::unique(units_.data(), end) - units_.data());
  }

  int count() const { return count_; }
  std::span<const Address> units() const { return std::span(units_).first(count_); }

 private:
  std::array<Address, limits::warp_lanes> units_{};
  int count_ = 0;
};

bool pairs_share_addresses(const Request& request, int distance) {
  bool shared = true;
  for_each_lane(request.lanes, [&](int lane) {
    const int partner = lane ^ distance;
    const bool is_idle = (request.lanes & lane_bit(partner)) == 0;
    shared &= is_idle || request.addresses[lane] == request.addresses[partner];
  });
  return shared;
}

/// Wide accesses are served a half or a quarter of the warp at a time. Two such parts are served
/// together if neighbouring lanes ask for the same address.
int lanes_served_together(const Request& request) {
  if (request.lane_bytes <= bank_bytes) return limits::warp_lanes;
  const int lanes = bank_count * bank_bytes / request.lane_bytes;
  return pairs_share_addresses(request, 1) || pairs_share_addresses(request, 2) ? 2 * lanes : lanes;
}

int deepest_bank(const Request& request, unsigned lanes) {
  const int unit_bytes = std::max(request.lane_bytes, bank_bytes);
  const Address bank_groups = bank_count * bank_bytes / unit_bytes;
  const DistinctUnits distinct(request, lanes, unit_bytes);
  std::array<int, bank_count> depths{};
  int deepest = 0;
  for (const Address unit : distinct.units())
    deepest = std::max(deepest, ++depths[unit & (bank_groups - 1)]);
  return deepest;
}

}  // namespace

Cost global_sectors(const Request& request) {
  const int wanted_bytes =
      DistinctUnits(request, request.lanes, request.lane_bytes).count() * request.lane_bytes;
  return {DistinctUnits(request, request.lanes, sector_bytes).count(),
          (wanted_bytes + sector_bytes - 1) / sector_bytes};
}

Cost shared_wavefronts(const Request& request) {
  const int part_lanes = lanes_served_together(request);
  Cost cost;
  for (int first = 0; first < limits::warp_lanes; first += part_lanes) {
    const unsigned part = request.lanes & whole_warp_mask >> (limits::warp_lanes - part_lanes)
                                                                 << first;
    if (part == 0) continue;
    cost.actual += deepest_bank(request, part);
    cost.ideal += 1;
  }
  return cost;
}

}  // namespace ladder::cpu_device
