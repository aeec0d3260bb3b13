#include "cpu_device/runtime/profile/traffic.hpp"

#include <algorithm>
#include <cstdint>

#include "cpu_device/runtime/memory/memory_map.hpp"

namespace ladder::cpu_device {
namespace {

/// From the buffer's start, or for a variable, from a multiple of 128 before the lowest address.
std::vector<std::int64_t> offsets_of(const Request& request) {
  Address lowest = UINTPTR_MAX;
  for_each_lane(request.lanes,
                [&](int lane) { lowest = std::min(lowest, request.addresses[lane]); });
  const Buffer* buffer = arena.owner(lowest);
  const Address origin = buffer != nullptr ? buffer->start : lowest - lowest % 128;
  std::vector<std::int64_t> offsets(limits::warp_lanes, -1);
  for_each_lane(request.lanes, [&](int lane) {
    offsets[lane] = static_cast<std::int64_t>(request.addresses[lane] - origin);
  });
  return offsets;
}

/// The widest load or store that a lane can make.
constexpr size_t widest_bytes = 16;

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

void Traffic::add_step(const Thread& thread, Caller caller, Step step) {
  step.position = {caller.frame - thread.stack.end, caller.site};
  traces_[thread.lane()].steps.push_back(step);
  traced_lanes_ |= lane_bit(thread.lane());
}

bool Traffic::add_basic_block(const Thread& thread, Caller caller) {
  constexpr size_t steps_in_a_turn = 512;
  add_step(thread, caller, {});
  const Trace& trace = traces_[thread.lane()];
  return trace.steps.size() - trace.next > steps_in_a_turn;
}

void Traffic::add_access(const Thread& thread, Caller caller, const Buffer& buffer, ByteRange range,
                         Access access) {
  if (buffer.space == Space::constant) return;
  // A struct moves in the widest pieces that divide it.
  const size_t piece_bytes = size_t{1} << std::countr_zero(range.size() | widest_bytes);
  const Address outer_site = thread.stack.contains(caller.frame) ? caller.outer().site : 0;
  for (Address address = range.start; address < range.end; address += piece_bytes) {
    add_step(thread, caller,
             {{},
              address,
              outer_site,
              static_cast<std::uint8_t>(piece_bytes),
              buffer.space == Space::shared,
              modifies(access)});
  }
}

void Traffic::replay(unsigned running_lanes) {
  if ((running_lanes & ~traced_lanes_) != 0) return;
  while (traced_lanes_ != 0 && (running_lanes & ~traced_lanes_) == 0) replay_step();
  for (Trace& trace : traces_) {
    if (trace.next * 2 < trace.steps.size()) continue;
    trace.steps.erase(trace.steps.begin(),
                      trace.steps.begin() + static_cast<std::ptrdiff_t>(trace.next));
    trace.next = 0;
  }
}

void Traffic::replay_step() {
  const auto next_of = [&](int lane) -> const Step& {
    return traces_[lane].steps[traces_[lane].next];
  };
  const Step* first = &next_of(std::countr_zero(traced_lanes_));
  for_each_lane(traced_lanes_, [&](int lane) {
    if (next_of(lane).position < first->position) first = &next_of(lane);
  });

  Request request{{}, 0, first->bytes};
  for_each_lane(traced_lanes_, [&](int lane) {
    const Step& step = next_of(lane);
    if (step.position != first->position || step.shared != first->shared) return;
    request.addresses[lane] = step.address;
    request.lanes |= lane_bit(lane);
    if (++traces_[lane].next == traces_[lane].steps.size()) traced_lanes_ &= ~lane_bit(lane);
  });
  if (first->bytes == 0) {
    block_runs_[first->position.second] += std::popcount(request.lanes);
  } else {
    count_request(*first, request);
  }
}

void Traffic::count_request(const Step& step, const Request& request) {
  const Cost cost = step.shared ? shared_wavefronts(request) : global_sectors(request);
  Tally& tally =
      (*counts_)[{step.position.second, step.outer_site, step.bytes, step.shared, step.store}];
  tally.traffic.requests += 1;
  tally.traffic.bytes += std::int64_t{std::popcount(request.lanes)} * step.bytes;
  tally.traffic.cost += cost.actual;
  tally.traffic.ideal_cost += cost.ideal;
  if (cost.actual > tally.worst_cost) {
    tally.worst_cost = cost.actual;
    tally.traffic.worst_offsets = offsets_of(request);
  }
  if (!step.shared) count_piece(tally.traffic, request);
}

void Traffic::count_piece(LineTraffic& traffic, const Request& request) {
  const bool is_full = pieces_.size() * request.lane_bytes >= widest_bytes;
  if (is_full || !adjoins(request, last_piece_)) pieces_.clear();
  pieces_.push_back(&traffic);
  last_piece_ = request;
  for (LineTraffic* piece : pieces_)
    piece->pieces = std::max(piece->pieces, static_cast<int>(pieces_.size()));
}

std::vector<LineTraffic> Traffic::lines() const {
  std::map<std::tuple<std::string, int, std::string, bool, bool, int>, Tally> by_line;
  for (const auto& [kernel, counts] : counts_by_kernel_) {
    for (const auto& [instruction, tally] : counts) {
      const auto [site, outer_site, bytes, shared, store] = instruction;
      Place place = locate(site);
      if (place.file.empty()) place = locate(outer_site);
      Tally& sum = by_line[{place.file, place.line, kernel, shared, store, bytes}];
      const LineTraffic& part = tally.traffic;
      sum.traffic = {
          place.file,
          place.line,
          kernel,
          shared,
          store,
          bytes,
          sum.traffic.requests + part.requests,
          sum.traffic.bytes + part.bytes,
          sum.traffic.cost + part.cost,
          sum.traffic.ideal_cost + part.ideal_cost,
          tally.worst_cost > sum.worst_cost ? part.worst_offsets : sum.traffic.worst_offsets,
          std::max(sum.traffic.pieces, part.pieces)};
      sum.worst_cost = std::max(sum.worst_cost, tally.worst_cost);
    }
  }
  std::vector<LineTraffic> lines;
  lines.reserve(by_line.size());
  for (const auto& [key, sum] : by_line) lines.push_back(sum.traffic);
  return lines;
}

}  // namespace ladder::cpu_device
