#include "cpu_device/estimate/atomic_queues.hpp"

#include "cpu_device/estimate/l2_cache.hpp"

namespace ladder::cpu_device::estimate {

void AtomicQueues::add(const LineUse& use, const Event& event, bool is_float,
                       const BlockTrace& block) {
  const auto join = [&](Queue& queue, double cycles) {
    queue = {queue.cycles + event.weight * cycles, event.position,
             queue.first_block == nullptr ? &block : queue.first_block, &block};
  };
  const int sectors = std::popcount(sectors_of(use));
  join(by_part_[use.line / 4], (sectors + use.crowd - 1) * gpu_.crowded_sector);
  if (sectors > 1) return;
  const int sector = std::countr_zero(sectors_of(use));
  const u64 word =
      use.line * line_bytes + sector * sector_bytes + std::countr_zero(use.bytes[sector]);
  join(by_word_[word], use.crowd * (is_float ? gpu_.crowded_float : gpu_.crowded_word));
}

void AtomicQueues::find_longest(const Sample& sample, double scale, Traffic& traffic) const {
  for (const auto* queues : {&by_part_, &by_word_}) {
    for (const auto& [place, queue] : *queues) {
      // A place that the sample uses from its start to its end is one that the other blocks use
      // too.
      const auto blocks = static_cast<double>(queue.last_block - queue.first_block + 1);
      const bool is_everyones = blocks > 0.75 * static_cast<double>(sample.blocks.size());
      const double cycles = queue.cycles * (is_everyones ? scale : 1);
      if (cycles <= traffic.crowded_cycles) continue;
      traffic.crowded_cycles = cycles;
      traffic.crowded_position = queue.position;
    }
  }
}

}  // namespace ladder::cpu_device::estimate
