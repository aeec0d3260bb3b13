#include "common/timing/launches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/report/units.hpp"

namespace ladder::timing {
namespace {

constexpr int warp_lanes = 32;

std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

/// A block occupies whole warps.
std::int64_t thread_slots(const device::Launch& launch) {
  return round_up(launch.block.count(), warp_lanes);
}

/// What stops one more block from fitting on a multiprocessor.
std::string scarcest_resource(const device::Properties& gpu, const device::Launch& launch) {
  const std::int64_t blocks = launch.resident_blocks + 1;
  if (blocks * thread_slots(launch) > gpu.threads_per_multiprocessor) return "threads";
  if (blocks > gpu.blocks_per_multiprocessor) return "block slots";
  const auto registers = static_cast<double>(thread_slots(launch) * round_up(launch.registers, 8));
  const double register_share = registers / gpu.registers_per_multiprocessor;
  const double shared_share = static_cast<double>(launch.shared_bytes) /
                              static_cast<double>(gpu.shared_bytes_per_multiprocessor);
  return register_share > shared_share ? "registers" : "shared memory";
}

std::string explain_waves(const device::Properties& gpu, const Fill& fill) {
  const std::int64_t idle = gpu.multiprocessors - fill.busy_multiprocessors;
  if (idle > 0) return fmt::format("{} of {} SMs idle", idle, gpu.multiprocessors);
  if (fill.waves <= 1) return "one wave";
  const std::string waves = format_number(fill.waves) + " waves";
  const bool tail_matters = fill.waves / std::ceil(fill.waves) < 0.9;
  const double tail = fill.waves - std::floor(fill.waves);
  return tail_matters ? fmt::format("{} (the last {} full)", waves, format_percent(tail)) : waves;
}

std::string explain_occupancy(const Fill& fill) {
  std::string occupancy = "occupancy " + format_percent(fill.occupancy);
  if (fill.occupancy >= 1) return occupancy;
  return fmt::format("{} (limited by {})", occupancy, fill.waves < 1 ? "the grid" : fill.limit);
}

}  // namespace

Fill fill_of(const device::Properties& gpu, const device::Launch& launch) {
  const std::int64_t blocks = launch.grid.count();
  const std::int64_t room = std::max(launch.resident_blocks, 1);
  const std::int64_t busy = std::min<std::int64_t>(blocks, gpu.multiprocessors);
  const std::int64_t running = std::min(blocks, room * gpu.multiprocessors);
  return {busy, static_cast<double>(blocks) / static_cast<double>(room * gpu.multiprocessors),
          static_cast<double>(running * thread_slots(launch)) /
              static_cast<double>(busy * gpu.threads_per_multiprocessor),
          scarcest_resource(gpu, launch)};
}

const device::Launch* main_launch(const device::Activity& activity) {
  const device::Launch* largest = nullptr;
  for (const device::Launch& launch : activity.launches) {
    if (launch.threads() > (largest == nullptr ? 0 : largest->threads())) largest = &launch;
  }
  return largest;
}

std::string explain_launch(const device::Properties& gpu, const device::Launch& launch) {
  const Fill fill = fill_of(gpu, launch);
  return fmt::format("{} of {}: {}, {}.",
                     count_of(static_cast<double>(launch.grid.count()), "block"),
                     count_of(static_cast<double>(launch.block.count()), "thread"),
                     explain_waves(gpu, fill), explain_occupancy(fill));
}

}  // namespace ladder::timing
