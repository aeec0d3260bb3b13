/// @file
/// Which accesses of one launch are certain to happen before which others.
///
/// One block runs at a time here, and a clock ticks at every synchronisation. So the tick of an
/// access tells its block, and which barriers came after it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "cpu_device/runtime/access.hpp"
#include "cpu_device/runtime/limits.hpp"

namespace ladder::cpu_device {

using Tick = std::uint32_t;

/// One access, in 48 bits. All zeros is no access.
class Stamp {
 public:
  static constexpr int bytes = 6;
  static constexpr int site_count = 1024;
  static constexpr Tick last_tick = (1 << 25) - 1;

  Stamp() = default;
  explicit Stamp(std::uint64_t bits) : bits_(bits) {}
  Stamp(Tick tick, unsigned thread, unsigned site, Access access)
      : bits_(std::uint64_t{tick} << 23 | thread << 13 | site << 3 |
              static_cast<unsigned>(access) << 1) {}

  Tick tick() const { return bits_ >> 23 & last_tick; }
  int thread() const { return static_cast<int>(bits_ >> 13 & 1023); }
  int site() const { return static_cast<int>(bits_ >> 3 & 1023); }
  Access access() const { return static_cast<Access>(bits_ >> 1 & 3); }
  /// Whether the cell that holds this stamp holds another.
  bool has_next() const { return (bits_ & 1) != 0; }
  Stamp with_next(bool next) const { return Stamp((bits_ & ~std::uint64_t{1}) | (next ? 1 : 0)); }

  std::uint64_t bits() const { return bits_; }
  explicit operator bool() const { return tick() != 0; }
  bool operator==(const Stamp&) const = default;

 private:
  std::uint64_t bits_ = 0;
};

class ThreadOrder {
 public:
  /// What the order knows of one live block.
  struct BlockState {
    std::int64_t number = -1;
    Tick start = 0;
    Tick barrier = 0;
    std::array<Tick, limits::block_warps> warp_syncs{};
    /// A vector clock for each thread, over its warp. Empty until part of a warp synchronises.
    std::vector<std::array<Tick, limits::warp_lanes>> lane_syncs{};
    std::array<Tick, limits::block_threads> acquired{};
    Tick acquired_by_any = 0;
    Tick acquired_by_block = 0;
  };

  /// Forgets everything. The next block to start has this number.
  void restart(std::int64_t first_block = 0);
  void start_block();
  /// The block that ran last will go on later, when `resume_block` is given the result.
  BlockState suspend_block() const { return current_; }
  void resume_block(const BlockState& state);

  void barrier();
  void sync_lanes(int warp, unsigned lanes);

  /// `__threadfence` publishes what the thread has done, and what it has seen its block do.
  void fence(int thread, bool whole_device);

  /// An atomic or a volatile read makes everything published so far visible. Ignoring which
  /// variable was read can hide a race, but never invents one.
  void acquire(int thread) { current_.acquired_by_any = current_.acquired[thread] = now_; }

  bool has_split_warps() const { return !current_.lane_syncs.empty(); }
  bool has_fences() const { return !published_.empty(); }

  Tick now() const { return now_; }

  bool in_this_block(Stamp stamp) const {
    return stamp.tick() >= turn_start_ ||
           (stamp.tick() >= current_.start && block_of(stamp) == current_.number);
  }
  bool before_last_barrier(Stamp stamp) const { return stamp.tick() < current_.barrier; }
  std::int64_t block_of(Stamp stamp) const;
  Tick start_of_block(Stamp stamp) const;

  /// Whether the access might as well have been made at the start of this block.
  bool is_settled(Stamp stamp) const {
    return in_this_block(stamp) && before_last_barrier(stamp) && published_.empty();
  }

  /// Whether `earlier` is certain to precede what `thread` does now.
  bool precedes(Stamp earlier, int thread) const {
    if (in_this_block(earlier) &&
        (before_last_barrier(earlier) || earlier.tick() < seen_by(thread, earlier.thread()))) {
      return true;
    }
    return !published_.empty() && was_acquired(earlier, thread);
  }

  /// The thread that draws the last ticket from an atomic counter knows that all others have drawn
  /// theirs, and may reset the counter with a plain write.
  bool may_reset(Stamp earlier, int thread) const {
    return earlier.access() == Access::atomic && earlier.tick() <= acquired_before(thread);
  }

 private:
  /// For the ticks before which a thread's accesses are published.
  struct Published {
    Tick to_block = 0;
    Tick to_device = 0;
  };
  static constexpr int every_thread = -1;

  /// Blocks that started at even intervals, as most of a launch's do.
  struct BlockRun {
    std::int64_t first_block;
    Tick start;
    Tick interval = 1;
    Tick count = 1;

    Tick index_of(Stamp stamp) const {
      return std::min((stamp.tick() - start) / interval, count - 1);
    }
  };

  const BlockRun& run_of(Stamp stamp) const;

  /// The tick before which `thread` knows what `other` did, barriers and fences aside.
  Tick seen_by(int thread, int other) const {
    if (thread == other) return now_ + 1;
    if ((thread ^ other) >= limits::warp_lanes) return 0;
    const Tick whole_warp = current_.warp_syncs[thread / limits::warp_lanes];
    if (current_.lane_syncs.empty()) return whole_warp;
    return std::max(whole_warp, current_.lane_syncs[thread][other % limits::warp_lanes]);
  }

  Tick acquired_before(int thread) const {
    return std::max(current_.acquired[thread], current_.acquired_by_block);
  }
  bool was_acquired(Stamp earlier, int thread) const;
  void publish(int thread, Tick before, bool whole_device);

  Tick now_ = 0;
  Tick turn_start_ = 0;  ///< When the running block was started or resumed.

  BlockState current_;
  std::vector<BlockRun> block_runs_;

  std::map<std::pair<std::int64_t, int>, Published> published_;  ///< By block and thread.
};

}  // namespace ladder::cpu_device
