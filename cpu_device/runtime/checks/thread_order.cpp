#include "cpu_device/runtime/checks/thread_order.hpp"

#include "cpu_device/lanes.hpp"

namespace ladder::cpu_device {

void ThreadOrder::restart(std::int64_t first_block) {
  *this = {};
  current_.number = first_block - 1;
}

void ThreadOrder::start_block() {
  turn_start_ = current_.start = current_.barrier = ++now_;
  current_.lane_syncs.clear();
  if (current_.acquired_by_any != 0) current_.acquired.fill(0);
  current_.acquired_by_any = current_.acquired_by_block = 0;

  ++current_.number;
  BlockRun* const run = block_runs_.empty() ? nullptr : &block_runs_.back();
  if (run != nullptr && run->count == 1) run->interval = now_ - run->start;
  if (run != nullptr && now_ == run->start + run->count * run->interval) {
    ++run->count;
  } else {
    block_runs_.push_back({current_.number, now_});
  }
}

void ThreadOrder::resume_block(const BlockState& state) {
  current_ = state;
  turn_start_ = ++now_;
  block_runs_.push_back({current_.number, now_});
}

void ThreadOrder::barrier() {
  current_.barrier = ++now_;
  current_.acquired_by_block = current_.acquired_by_any;
}

void ThreadOrder::sync_lanes(int warp, unsigned lanes) {
  ++now_;
  const int first = warp * limits::warp_lanes;
  if (current_.acquired_by_any != 0) {
    Tick latest = 0;
    for_each_lane(lanes,
                  [&](int lane) { latest = std::max(latest, current_.acquired[first + lane]); });
    for_each_lane(lanes, [&](int lane) { current_.acquired[first + lane] = latest; });
  }
  if (lanes == whole_warp_mask) {
    current_.warp_syncs[warp] = now_;
    return;
  }

  current_.lane_syncs.resize(limits::block_threads);
  std::array<Tick, limits::warp_lanes> joined{};
  for_each_lane(lanes, [&](int lane) {
    for (int other = 0; other < limits::warp_lanes; ++other) {
      joined[other] = std::max(joined[other], current_.lane_syncs[first + lane][other]);
    }
    joined[lane] = now_;
  });
  for_each_lane(lanes, [&](int lane) { current_.lane_syncs[first + lane] = joined; });
}

void ThreadOrder::publish(int thread, Tick before, bool whole_device) {
  if (before <= current_.start) return;
  Published& published = published_[{current_.number, thread}];
  published.to_block = std::max(published.to_block, before);
  if (whole_device) published.to_device = std::max(published.to_device, before);
}

void ThreadOrder::fence(int thread, bool whole_device) {
  ++now_;
  publish(every_thread, current_.barrier, whole_device);
  const int first = thread - thread % limits::warp_lanes;
  for (int other = first; other < first + limits::warp_lanes; ++other) {
    const Tick seen = std::min(now_, seen_by(thread, other));
    if (seen > current_.barrier) publish(other, seen, whole_device);
  }
}

bool ThreadOrder::was_acquired(Stamp earlier, int thread) const {
  if (earlier.tick() >= acquired_before(thread)) return false;
  for (const int publisher : {earlier.thread(), every_thread}) {
    const auto found = published_.find({block_of(earlier), publisher});
    if (found == published_.end()) continue;
    const Published& published = found->second;
    if (earlier.tick() < (in_this_block(earlier) ? published.to_block : published.to_device)) {
      return true;
    }
  }
  return false;
}

const ThreadOrder::BlockRun& ThreadOrder::run_of(Stamp stamp) const {
  const auto has_started = [&](const BlockRun& run) { return run.start <= stamp.tick(); };
  return *(std::partition_point(block_runs_.begin(), block_runs_.end(), has_started) - 1);
}

std::int64_t ThreadOrder::block_of(Stamp stamp) const {
  const BlockRun& run = run_of(stamp);
  return run.first_block + run.index_of(stamp);
}

Tick ThreadOrder::start_of_block(Stamp stamp) const {
  const BlockRun& run = run_of(stamp);
  return run.start + run.index_of(stamp) * run.interval;
}

}  // namespace ladder::cpu_device
