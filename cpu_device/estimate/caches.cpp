#include "cpu_device/estimate/caches.hpp"

#include <unordered_map>

#include "cpu_device/estimate/atomic_queues.hpp"
#include "cpu_device/estimate/l2_cache.hpp"

namespace ladder::cpu_device::estimate {
namespace {

/// One block's share of a cache. A line stays until as many others have come as there is room.
class CacheShare {
 public:
  explicit CacheShare(double bytes) : room_(static_cast<std::int64_t>(bytes / line_bytes)) {}

  /// Whether it once held the line, and has had to give it up.
  bool has_lost(u64 line) const {
    const auto entry = lines_.find(line);
    return entry != lines_.end() && arrivals_ - entry->second.last_use >= room_;
  }

  /// Follows the weights of one warp's accesses. Where a loop's middle is passed over, the lines
  /// that it would have brought push older ones out.
  void follow(float weight) {
    for (; !windows_.empty() && windows_.back().weight > weight; windows_.pop_back()) {
      const Window& window = windows_.back();
      const float outer =
          std::max(weight, windows_.size() > 1 ? windows_[windows_.size() - 2].weight : 1);
      const auto arrived = static_cast<double>(arrivals_ - window.earlier_arrivals);
      arrivals_ += static_cast<std::int64_t>(std::min(arrived * (window.weight / outer - 1), 1e9));
    }
    if (weight > (windows_.empty() ? 1 : windows_.back().weight))
      windows_.push_back({weight, arrivals_});
  }

  /// Returns those of the sectors that it did not hold.
  unsigned read(u64 line, unsigned sectors) {
    const auto [entry, is_new] = lines_.try_emplace(line);
    Line& held = entry->second;
    if (is_new || arrivals_ - held.last_use >= room_) held = {0, ++arrivals_};
    const unsigned missing = sectors & ~held.sectors;
    held = {held.sectors | sectors, arrivals_};
    return missing;
  }

 private:
  struct Line {
    unsigned sectors = 0;
    std::int64_t last_use = 0;
  };

  struct Window {
    float weight;
    std::int64_t earlier_arrivals;
  };

  std::vector<Window> windows_;
  std::int64_t room_;
  std::int64_t arrivals_ = 0;
  std::unordered_map<u64, Line> lines_;
};

/// A block's global accesses, as its warps would make them: in turns.
std::vector<const Event*> in_turns(const BlockTrace& block) {
  std::vector<std::vector<const Event*>> by_warp;
  size_t most = 0;
  for (const std::vector<Event>& events : block.warps) {
    std::vector<const Event*>& own = by_warp.emplace_back();
    for (const Event& event : events) {
      if (event.access != Event::no_access && block.accesses[event.access].line_count > 0)
        own.push_back(&event);
    }
    most = std::max(most, own.size());
  }
  std::vector<const Event*> all;
  for (size_t turn = 0; turn < most; ++turn) {
    for (const std::vector<const Event*>& own : by_warp) {
      if (turn < own.size()) all.push_back(own[turn]);
    }
  }
  return all;
}

/// The lines that most blocks read. One block leaves them in L1 for the next.
class PopularLines {
 public:
  PopularLines(const GpuTable& gpu, const Sample& sample, const CacheSetting& setting) {
    const double blocks = static_cast<double>(sample.blocks.size());
    if (blocks * setting.scale < 2 * gpu.multiprocessors || blocks < 4) return;
    for (const BlockTrace& block : sample.blocks) {
      for (const LineUse& use : block.lines) {
        Readers& readers = readers_[use.line];
        readers.count += std::exchange(readers.last, &block) == &block ? 0 : 1;
      }
    }
    const double least = std::max(blocks, std::min(gpu.multiprocessors, 2 * blocks)) / 2;
    std::erase_if(readers_, [&](const auto& entry) { return entry.second.count <= least; });
  }

  bool has(u64 line) const { return !readers_.empty() && readers_.contains(line); }

 private:
  struct Readers {
    const BlockTrace* last = nullptr;
    int count = 0;
  };
  std::unordered_map<u64, Readers> readers_;
};

double write_cycles(const GpuTable& gpu, const LineUse& use) {
  const int sectors = std::popcount(sectors_of(use));
  const bool has_part = std::any_of(use.bytes.begin(), use.bytes.end(),
                                    [](u32 bytes) { return bytes != 0 && bytes != ~0U; });
  // To write part of a sector, L2 reads, changes and writes it, as for an atomic.
  return has_part ? std::max(sectors * gpu.l2_atomic, gpu.l2_write_part)
                  : std::max(sectors * gpu.l2_write, gpu.l2_write_line);
}

}  // namespace

Traffic run_caches(const GpuTable& gpu, const std::vector<Work>& work, const CacheSetting& setting,
                   Sample& sample) {
  const PopularLines popular(gpu, sample, setting);
  L2Cache l2_cache(gpu, sample.allocations);
  AtomicQueues queues(gpu);
  for (BlockTrace& block : sample.blocks) {
    CacheShare l1_cache(setting.l1_bytes_for_block);
    CacheShare l2_share(setting.l2_bytes_for_block);
    const auto reach_l2 = [&](const LineUse& use) {
      if (l2_share.has_lost(use.line)) l2_cache.evict(use.line);
      l2_share.read(use.line, 0);
    };
    for (const Event* event : in_turns(block)) {
      const std::vector<Event>& leader = block.warps.front();
      if (!leader.empty() && &leader.front() <= event && event <= &leader.back()) {
        l1_cache.follow(event->weight);
        l2_share.follow(event->weight);
      }
      const Work& doing = work[event->position];
      Access& access = block.accesses[event->access];
      access.source = Source::l1;
      double cycles = 0;
      for (const LineUse& use : block.lines_of(access)) {
        unsigned sectors = sectors_of(use);
        if (doing.role == Role::store || doing.role == Role::atomic) reach_l2(use);
        if (doing.role == Role::store) {
          l1_cache.read(use.line, 0);  // It is written through, and takes room all the same.
          cycles += write_cycles(gpu, use);
          l2_cache.write(use, *event, access);
          continue;
        }
        if (doing.role == Role::atomic) {
          cycles += std::max(std::popcount(sectors) * gpu.l2_atomic, gpu.l2_atomic_line);
          queues.add(use, *event, doing.is_float, block);
          l2_cache.write(use, *event, access);
        } else {
          if (!doing.skips_l1)
            sectors = popular.has(use.line) ? 0 : l1_cache.read(use.line, sectors);
          if (sectors == 0) continue;
          reach_l2(use);
          cycles += std::max(std::popcount(sectors) * gpu.l2_read.busy, gpu.l2_read_line);
        }
        const Source source =
            l2_cache.read(use, sectors, *event, access) ? Source::l2 : Source::memory;
        if (source >= access.source) access.allocation = use.allocation;
        access.source = std::max(access.source, source);
      }
      access.l2_cycles = static_cast<float>(cycles);
    }
  }
  Traffic traffic = l2_cache.settle(setting.scale);
  queues.find_longest(sample, setting.scale, traffic);
  return traffic;
}

}  // namespace ladder::cpu_device::estimate
