#include "cpu_device/runtime/streams/pending_uses.hpp"

#include <utility>

namespace ladder::cpu_device {

void PendingUses::add(Use use, const StreamOrder& order) {
  for (auto& [stream, uses] : uses_) {
    while (!uses.empty() && order.is_finished(uses.back().work->ticket)) uses.pop_back();
  }
  std::erase_if(uses_, [](const auto& entry) { return entry.second.empty(); });

  // A repeat makes the earlier use redundant, so a long loop of launches takes no more memory.
  constexpr int recent_uses = 4;
  std::list<Use>& uses = uses_[use.work->ticket.stream];
  auto earlier = uses.begin();
  for (int i = 0; i < recent_uses && earlier != uses.end(); ++i) {
    const bool repeated = earlier->access == use.access && earlier->ranges == use.ranges;
    earlier = repeated ? uses.erase(earlier) : std::next(earlier);
  }
  uses.push_front(std::move(use));
}

std::optional<Hazard> PendingUses::find_hazard(Access access, const ByteRanges& ranges,
                                               std::optional<StreamId> stream,
                                               const StreamOrder& order) const {
  for (const auto& [other_stream, uses] : uses_) {
    for (const Use& use : uses) {
      const Ticket ticket = use.work->ticket;
      if (stream ? order.precedes(ticket, *stream) : order.is_finished(ticket)) break;
      if (!conflict(use.access, access)) continue;
      if (const auto address = use.ranges.first_overlap(ranges)) return Hazard{use, *address};
    }
  }
  return std::nullopt;
}

void PendingUses::exclude_from(ByteRange& window, Address address, Access access,
                               const StreamOrder& order) const {
  for (const auto& [stream, uses] : uses_) {
    for (const Use& use : uses) {
      if (order.is_finished(use.work->ticket)) break;
      if (conflict(use.access, access)) use.ranges.exclude_from(window, address);
    }
  }
}

}  // namespace ladder::cpu_device
