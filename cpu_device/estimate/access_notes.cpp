#include "cpu_device/estimate/access_notes.hpp"

#include "cpu_device/estimate/banks.hpp"

namespace ladder::cpu_device::estimate {
namespace {

using engine::Request;

/// The width at which ptxas would make this access together with its neighbours.
int joined_bytes(const Request& request, u32 neighbours) {
  for (int width = 16; width > request.bytes; width /= 2) {
    const auto lead = static_cast<int>(request.addresses[0] % width);
    bool can_join = true;
    for (int offset = -lead; offset < width - lead; offset += request.bytes)
      can_join &= offset == 0 || (neighbours >> (16 + offset) & 1) != 0;
    if (!can_join) continue;
    for (const u64 address : request.addresses) can_join &= address % width == u64(lead);
    if (can_join) return width;
  }
  return request.bytes;
}

int lanes_at(const Request& request, u64 address) {
  int count = 0;
  for (int lane = 0; lane < engine::lane_count; ++lane)
    count += (request.lanes >> lane & 1) != 0 && request.addresses[lane] == address ? 1 : 0;
  return count;
}

float count_different(engine::PerLane<u64> addresses) {
  std::sort(addresses.begin(), addresses.end());
  return static_cast<float>(std::unique(addresses.begin(), addresses.end()) - addresses.begin());
}

}  // namespace

void note_shared(const Request& request, const Work& work, Access& access) {
  if (work.role != Role::asynchronous_copy) access.space = ptx::Space::shared;
  if (work.role == Role::atomic) {
    access.passes += static_cast<float>(atomic_passes(request.addresses, request.lanes));
    access.counting_passes +=
        static_cast<float>(shared_passes(request.addresses, request.lanes, request.bytes).actual);
    access.ideal_passes += 1;
    return;
  }
  const int bytes = work.neighbours == 0 ? request.bytes : joined_bytes(request, work.neighbours);
  const Passes passes = shared_passes(request.addresses, request.lanes, bytes);
  access.instructions = static_cast<float>(request.bytes) / static_cast<float>(bytes);
  access.passes += access.instructions * static_cast<float>(passes.actual);
  access.ideal_passes += access.instructions * static_cast<float>(passes.ideal);
}

void note_constant(const Request& request, Access& access) {
  access.space = ptx::Space::constant;
  access.passes = count_different(request.addresses);
  access.ideal_passes = 1;
}

void note_local(const engine::Warp& warp, const engine::Instruction& instruction, Access& access) {
  engine::PerLane<u64> addresses;
  addresses.fill(warp.input(instruction, 0, warp.first_active()));
  for_each_lane(warp.active, [&](int lane) { addresses[lane] = warp.input(instruction, 0, lane); });
  access.space = ptx::Space::local;
  access.passes = count_different(addresses);
  access.ideal_passes = 1;
}

void note_global(const Request& request, const Work& work, bool is_one_place, Access& access,
                 std::vector<LineUse>& lines) {
  if (access.line_count == 0) access.first_line = static_cast<u32>(lines.size());
  // For an integer, ptxas adds up the warp's values first, and one lane makes the atomic.
  const bool counts_crowds = work.role == Role::atomic && (work.is_float || !is_one_place);
  const u32 lane_mask = (1U << request.bytes) - 1;
  for_each_lane(request.lanes, [&](int lane) {
    const u64 address = request.addresses[lane];
    const auto is_its_line = [&](const LineUse& use) { return use.line == address / line_bytes; };
    const auto known = std::find_if(lines.rbegin(), lines.rend() - access.first_line, is_its_line);
    LineUse& use = known != lines.rend() - access.first_line
                       ? *known
                       : lines.emplace_back(LineUse{address / line_bytes});
    u32& bytes = use.bytes[address % line_bytes / sector_bytes];
    const u32 own = lane_mask << address % sector_bytes;
    if (counts_crowds && (bytes & own) != 0)
      use.crowd = std::max<int>(use.crowd, lanes_at(request, address));
    bytes |= own;
  });
  access.line_count = static_cast<u32>(lines.size()) - access.first_line;
  if (work.role == Role::asynchronous_copy) return;  // Its write to shared memory takes the passes.

  constexpr u32 tags_in_a_pass = 4;
  const int passes = cache_passes(request.addresses, request.lanes, request.bytes).actual;
  access.passes = std::max(access.passes + static_cast<float>(passes),
                           static_cast<float>(access.line_count) / tags_in_a_pass);
}

}  // namespace ladder::cpu_device::estimate
