#include "cpu_device/runtime/checks/race_shadow.hpp"

#include <bit>
#include <cstdint>
#include <utility>

namespace ladder::cpu_device {

void RaceShadow::reset(size_t buffer_bytes, bool per_block) {
  *this = {};
  buffer_bytes_ = buffer_bytes;
  per_block_ = per_block;
}

History RaceShadow::history_of(size_t cell, const ThreadOrder& order) const {
  const Planes planes = planes_of(cell);
  if (is_packed_) return packer_.unpack(planes.get(0), order);
  History history{{planes.get(0)}};
  for (int i = 1; history.get(i - 1).has_next(); ++i) history.set(i, planes.get(i));
  return history;
}

void RaceShadow::store(size_t cell, const History& history, const ThreadOrder& order) {
  if (is_packed_) {
    if (const auto packed = packer_.pack(history, order)) return planes_of(cell).set(0, *packed);
    stop_packing(order);
  }
  for (int i = 0; i < history.size(); ++i) planes_of(cell).set(i, history.get(i));
}

/// For a kernel with too many shapes. It costs more memory, and no race is lost.
void RaceShadow::stop_packing(const ThreadOrder& order) {
  is_packed_ = false;
  for (size_t cell = first_cell_; cell < end_cell_; ++cell) {
    const Stamp packed = planes_of(cell).get(0);
    if (packed.has_next()) store(cell, packer_.unpack(packed, order), order);
  }
}

Stamp RaceShadow::access_packed_cell(size_t cell, Stamp stamp, const ThreadOrder& order) {
  const History before = history_of(cell, order);
  History after = before;
  const Stamp rival = note(after, stamp, order);
  if (after.stamps != before.stamps) store(cell, after, order);
  return rival;
}

/// Each old cell's stamps go to all the cells that it splits into.
void RaceShadow::use_cells_of(size_t bytes, const ThreadOrder& order) {
  const RaceShadow old = std::move(*this);
  cell_bytes_ = bytes;
  cell_shift_ = std::countr_zero(bytes);
  plane_bytes_ = (buffer_bytes_ / bytes + 1) * Stamp::bytes;
  stamps_ = ZeroPages(History::capacity * plane_bytes_);
  is_packed_ = !per_block_ && bytes < 4;
  packer_ = {};

  const size_t split = old.cell_bytes_ / bytes;
  first_cell_ = split == 0 ? SIZE_MAX : old.first_cell_ * split;
  end_cell_ = old.end_cell_ * split;
  for (size_t cell = first_cell_; cell < end_cell_; ++cell) {
    const History history = old.history_of(cell / split, order);
    if (history.get(0)) store(cell, history, order);

    // The old planes shrink as the new ones grow, so that the two never add up.
    constexpr size_t cells_between_releases = 1 << 16;
    for (int plane = 0; cell % cells_between_releases == 0 && plane < History::capacity; ++plane) {
      old.stamps_.release(plane * old.plane_bytes_, cell / split * Stamp::bytes);
    }
  }
}

Race RaceShadow::access_cells(size_t offset, size_t bytes, Stamp stamp, const ThreadOrder& order) {
  constexpr size_t widest_cell_bytes = 16;
  const size_t fitting_bytes = size_t{1} << std::countr_zero(offset | bytes | widest_cell_bytes);
  if (cell_bytes_ == 0 || fitting_bytes < cell_bytes_) use_cells_of(fitting_bytes, order);

  Race race;
  for (size_t at = offset; at < offset + bytes; at += cell_bytes_) {
    const Stamp earlier = access_cell(at >> cell_shift_, stamp, order);
    const bool is_worse = !race.earlier || race.earlier.access() == Access::write;
    if (earlier && is_worse) race = {earlier, at};
  }
  return race;
}

}  // namespace ladder::cpu_device
