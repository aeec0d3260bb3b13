#include "cpu_device/runtime/checks/history_packer.hpp"

namespace ladder::cpu_device {
namespace {

/// A shape's number takes the bits of a stamp's site and of its access.
constexpr unsigned most_shapes = Stamp::site_count * access_count;

/// Ticks and threads wrap round, so any two stamps have a difference.
Stamp moved_to(Stamp stamp, Tick tick, unsigned thread) {
  return Stamp(tick & Stamp::last_tick, thread % limits::block_threads, stamp.site(),
               stamp.access())
      .with_next(stamp.has_next());
}

}  // namespace

std::optional<Stamp> HistoryPacker::pack(const History& history, const ThreadOrder& order) {
  const int count = history.size();
  const Stamp first = history.get(0);
  const Stamp last = history.get(count - 1);
  if (count == 1) return first;

  Shape shape;
  shape.settled_write =
      first.access() == Access::write && order.is_settled(first) && order.in_this_block(last);
  for (int i = 0; i < count; ++i) {
    const Stamp stamp = history.get(i);
    const Tick ticks = i == 0 && shape.settled_write ? 0 : stamp.tick() - last.tick();
    shape.offsets[i] = moved_to(stamp, ticks, stamp.thread() - last.thread()).bits();
  }

  const auto [entry, is_new] = numbers_.try_emplace(shape, shapes_.size());
  const unsigned number = entry->second;
  if (number == most_shapes) return std::nullopt;
  if (is_new) shapes_.push_back(shape);
  return Stamp(last.tick(), last.thread(), number / access_count,
               static_cast<Access>(number % access_count))
      .with_next(true);
}

History HistoryPacker::unpack(Stamp packed, const ThreadOrder& order) const {
  if (!packed.has_next()) return {{packed}};
  const Shape& shape = shapes_[packed.site() * access_count + static_cast<int>(packed.access())];
  History history;
  for (int i = 0; i == 0 || history.get(i - 1).has_next(); ++i) {
    const Stamp offset(shape.offsets[i]);
    const Tick tick = i == 0 && shape.settled_write ? order.start_of_block(packed)
                                                    : packed.tick() + offset.tick();
    history.set(i, moved_to(offset, tick, packed.thread() + offset.thread()));
  }
  return history;
}

}  // namespace ladder::cpu_device
