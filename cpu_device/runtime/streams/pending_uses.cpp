#include "cpu_device/runtime/streams/pending_uses.hpp"

#include <bit>

namespace ladder::cpu_device {
namespace {

/// The first that can reach `address`.
template <typename Shelf>
auto first_reaching(const Shelf& shelf, size_t longest_span, Address address) {
  return shelf.lower_bound({address - std::min(address, longest_span - 1), default_stream});
}

}  // namespace

void PendingUses::add(Use use, const StreamOrder& order) {
  if (use.ranges.empty()) return;
  if (adds_until_sweep_-- == 0) {
    adds_until_sweep_ = 8;
    for (auto& [kind, shelf] : shelves_) {
      std::erase_if(
          shelf, [&](const auto& entry) { return order.is_finished(entry.second.work->ticket); });
      adds_until_sweep_ += shelf.size();
    }
  }

  const ByteRange hull = use.ranges.hull();
  Shelf& shelf = shelves_[{use.access, std::bit_ceil(hull.size())}];
  const Shelf::key_type key{hull.start, use.work->ticket.stream};
  // A repeat makes the earlier use redundant, so a long loop of launches takes no more memory.
  constexpr int recent_uses = 4;
  auto earlier = shelf.lower_bound(key);
  for (int i = 0; i < recent_uses && earlier != shelf.end() && earlier->first == key; ++i)
    earlier = earlier->second.ranges == use.ranges ? shelf.erase(earlier) : std::next(earlier);
  shelf.emplace_hint(shelf.lower_bound(key), key, std::move(use));
}

std::optional<Hazard> PendingUses::find_hazard(Access access, const ByteRanges& ranges,
                                               std::optional<StreamId> stream,
                                               const StreamOrder& order) const {
  if (ranges.empty()) return std::nullopt;
  const ByteRange hull = ranges.hull();
  for (const auto& [kind, shelf] : shelves_) {
    if (!conflict(kind.first, access)) continue;
    for (auto entry = first_reaching(shelf, kind.second, hull.start);
         entry != shelf.end() && entry->first.first < hull.end; ++entry) {
      const Use& use = entry->second;
      if (stream ? order.precedes(use.work->ticket, *stream) : order.is_finished(use.work->ticket))
        continue;
      if (const auto address = use.ranges.first_overlap(ranges)) return Hazard{use, *address};
    }
  }
  return std::nullopt;
}

void PendingUses::exclude_from(ByteRange& window, Address address, Access access,
                               const StreamOrder& order) const {
  for (const auto& [kind, shelf] : shelves_) {
    if (!conflict(kind.first, access)) continue;
    auto entry = first_reaching(shelf, kind.second, address);
    if (entry != shelf.begin())
      window.start = std::max(window.start, std::prev(entry)->first.first + kind.second);
    for (; entry != shelf.end() && entry->first.first <= address; ++entry) {
      if (!order.is_finished(entry->second.work->ticket))
        entry->second.ranges.exclude_from(window, address);
    }
    if (entry != shelf.end()) window.end = std::min(window.end, entry->first.first);
  }
}

}  // namespace ladder::cpu_device
