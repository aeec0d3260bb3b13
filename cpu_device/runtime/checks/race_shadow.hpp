/// @file
/// The accesses that the running kernel has made to one buffer, kept to find races.
///
/// The buffer is divided into cells as large as its accesses allow, so the check is exact to the
/// byte and yet costs little for wide types. A cell holds its last write, and then the readers that
/// a later write could race with. Its stamps lie in separate planes, so that the second and third
/// take memory only where they are used. Cells of one or two bytes are packed into the first plane.
#pragma once

#include <array>
#include <cstring>

#include "cpu_device/runtime/checks/history_packer.hpp"
#include "cpu_device/runtime/memory/byte_ranges.hpp"
#include "cpu_device/runtime/memory/pages.hpp"

namespace ladder::cpu_device {

struct Race {
  Stamp earlier;  ///< None, if there is no race.
  size_t offset = 0;
};

class RaceShadow {
 public:
  /// Forgets every access. `per_block` is for memory of which each block has its own.
  void reset(size_t buffer_bytes, bool per_block);

  /// Notes the access, and returns one that it races with.
  [[gnu::always_inline]] Race access(size_t offset, size_t bytes, Stamp stamp,
                                     const ThreadOrder& order) {
    if (bytes != cell_bytes_ || (offset & (bytes - 1)) != 0) {
      return access_cells(offset, bytes, stamp, order);
    }
    return {access_cell(offset >> cell_shift_, stamp, order), offset};
  }

 private:
  /// A `History` where it lies.
  struct Planes {
    char* first;
    size_t plane_bytes;

    // In two parts, because a load that spans two recent stores stalls the processor.
    Stamp get(int plane) const {
      std::uint32_t low = 0;
      std::uint16_t high = 0;
      std::memcpy(&low, first + plane * plane_bytes, sizeof low);
      std::memcpy(&high, first + plane * plane_bytes + sizeof low, sizeof high);
      return Stamp(std::uint64_t{high} << 32 | low);
    }
    void set(int plane, Stamp stamp) const {
      const std::uint64_t bits = stamp.bits();
      std::memcpy(first + plane * plane_bytes, &bits, Stamp::bytes);
    }
  };

  Planes planes_of(size_t cell) const {
    return {stamps_.data() + cell * Stamp::bytes, plane_bytes_};
  }

  [[gnu::always_inline]] bool is_ordered(Stamp earlier, Stamp stamp,
                                         const ThreadOrder& order) const {
    return (per_block_ && order.before_last_barrier(earlier)) ||
           order.precedes(earlier, stamp.thread());
  }

  /// A race with a reader comes first, since two writes of one value may be harmless.
  template <typename Cell>
  [[gnu::always_inline]] Stamp note_write(Cell& cell, Stamp stamp, const ThreadOrder& order) const {
    Stamp rival;
    for (int i = 0;; ++i) {
      const Stamp earlier = cell.get(i);
      if (earlier && !is_ordered(earlier, stamp, order) &&
          !order.may_reset(earlier, stamp.thread())) {
        rival = earlier;
      }
      if (!earlier.has_next()) break;
    }
    if (!rival) cell.set(0, stamp);
    return rival;
  }

  /// Whether any write that would race with `stamp` is sure to race with `earlier` too, or with one
  /// of the `peers` before that. A warp runs until its next barrier before the next warp starts, so
  /// only its own lanes need telling apart. Two will do, unless some synchronise without the rest.
  [[gnu::always_inline]] static bool stands_for(Stamp earlier, Stamp stamp, int peers,
                                                const ThreadOrder& order) {
    return (earlier.thread() ^ stamp.thread()) >= limits::warp_lanes ||
           !order.in_this_block(earlier) || (peers > 0 && !order.has_split_warps());
  }

  /// For every access but a write.
  template <typename Cell>
  [[gnu::always_inline]] Stamp note_shared_use(Cell& cell, Stamp stamp,
                                               const ThreadOrder& order) const {
    for (int i = 0, peers = 0;; ++i) {
      const Stamp earlier = cell.get(i);
      if (earlier.access() == stamp.access()) {
        const bool is_outdated = !earlier || is_ordered(earlier, stamp, order);
        if (is_outdated) cell.set(i, stamp.with_next(earlier.has_next()));
        if (is_outdated || stands_for(earlier, stamp, peers++, order)) {
          return earlier.has_next() ? find_rival(cell, i + 1, stamp, order) : Stamp();
        }
      } else if (earlier && conflict(earlier.access(), stamp.access()) &&
                 !is_ordered(earlier, stamp, order)) {
        return earlier;
      }
      if (earlier.has_next()) continue;
      if (earlier && i + 1 < History::capacity) cell.set(i++, earlier.with_next(true));
      cell.set(i, stamp);
      return {};
    }
  }

  /// Looks through the stamps from `first` on.
  template <typename Cell>
  [[gnu::always_inline]] Stamp find_rival(const Cell& cell, int first, Stamp stamp,
                                          const ThreadOrder& order) const {
    for (int i = first;; ++i) {
      const Stamp earlier = cell.get(i);
      if (conflict(earlier.access(), stamp.access()) && !is_ordered(earlier, stamp, order)) {
        return earlier;
      }
      if (!earlier.has_next()) return {};
    }
  }

  template <typename Cell>
  [[gnu::always_inline]] Stamp note(Cell&& cell, Stamp stamp, const ThreadOrder& order) const {
    return stamp.access() == Access::write ? note_write(cell, stamp, order)
                                           : note_shared_use(cell, stamp, order);
  }

  [[gnu::always_inline]] Stamp access_cell(size_t cell, Stamp stamp, const ThreadOrder& order) {
    if (cell < first_cell_) first_cell_ = cell;
    if (cell >= end_cell_) end_cell_ = cell + 1;
    if (is_packed_ && planes_of(cell).get(0)) return access_packed_cell(cell, stamp, order);
    return note(planes_of(cell), stamp, order);
  }

  Stamp access_packed_cell(size_t cell, Stamp stamp, const ThreadOrder& order);
  Race access_cells(size_t offset, size_t bytes, Stamp stamp, const ThreadOrder& order);
  History history_of(size_t cell, const ThreadOrder& order) const;
  void store(size_t cell, const History& history, const ThreadOrder& order);
  void stop_packing(const ThreadOrder& order);
  void use_cells_of(size_t bytes, const ThreadOrder& order);

  ZeroPages stamps_;
  size_t plane_bytes_ = 0;
  size_t cell_bytes_ = 0;  ///< 0 before the first access.
  int cell_shift_ = 0;
  bool per_block_ = false;

  bool is_packed_ = false;

  size_t first_cell_ = 0;
  size_t end_cell_ = 0;
  size_t buffer_bytes_ = 0;
  HistoryPacker packer_;
};

}  // namespace ladder::cpu_device
