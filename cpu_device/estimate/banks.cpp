#include "cpu_device/estimate/banks.hpp"

#include <algorithm>

namespace ladder::cpu_device::estimate {
namespace {

using engine::lane_count;
using engine::Lanes;
using engine::u64;

constexpr int bank_bytes = 4;
constexpr int bank_count = 32;

bool pairs_share_addresses(const Addresses& addresses, Lanes lanes, int distance) {
  bool shared = true;
  for_each_lane(lanes, [&](int lane) {
    const int partner = lane ^ distance;
    shared &= (lanes & lane_bit(partner)) == 0 || addresses[lane] == addresses[partner];
  });
  return shared;
}

int deepest_bank(const Addresses& addresses, Lanes lanes, int unit_bytes) {
  const int shift = std::countr_zero(static_cast<unsigned>(unit_bytes));
  const u64 last_group = bank_count * bank_bytes / unit_bytes - 1;
  std::array<std::array<u64, lane_count>, bank_count> units;  // Those that each group must give.
  std::array<std::uint8_t, bank_count> depths{};
  int deepest = 0;
  for_each_lane(lanes, [&](int lane) {
    const u64 unit = addresses[lane] >> shift;
    u64* const first = units[unit & last_group].data();
    std::uint8_t& depth = depths[unit & last_group];
    if (std::find(first, first + depth, unit) == first + depth) first[depth++] = unit;
    deepest = std::max<int>(deepest, depth);
  });
  return deepest;
}

/// Wide accesses are served a half or a quarter of the warp at a time.
Passes passes_in_parts(const Addresses& addresses, Lanes lanes, int lane_bytes,
                       int parts_together) {
  const int unit_bytes = std::max(lane_bytes, bank_bytes);
  const int part_lanes =
      std::min(parts_together * bank_count * bank_bytes / unit_bytes, lane_count);
  Passes passes;
  for (int first = 0; first < lane_count; first += part_lanes) {
    const Lanes part = lanes & whole_warp_mask >> (lane_count - part_lanes) << first;
    if (part == 0) continue;
    passes.actual += deepest_bank(addresses, part, unit_bytes);
    passes.ideal += 1;
  }
  return passes;
}

}  // namespace

Passes shared_passes(const Addresses& addresses, Lanes lanes, int lane_bytes) {
  // Two parts are served together if neighbouring lanes ask for the same address.
  const bool are_paired = lane_bytes > bank_bytes && (pairs_share_addresses(addresses, lanes, 1) ||
                                                      pairs_share_addresses(addresses, lanes, 2));
  return passes_in_parts(addresses, lanes, lane_bytes, are_paired ? 2 : 1);
}

Passes cache_passes(const Addresses& addresses, Lanes lanes, int lane_bytes) {
  return passes_in_parts(addresses, lanes, lane_bytes, 1);
}

int atomic_passes(const Addresses& addresses, Lanes lanes) {
  std::array<int, bank_count> depths{};
  for_each_lane(lanes, [&](int lane) { ++depths[addresses[lane] / bank_bytes % bank_count]; });
  return *std::max_element(depths.begin(), depths.end());
}

}  // namespace ladder::cpu_device::estimate
