/// @file
/// What the warps of a sampled block did, instruction by instruction.
#pragma once

#include <vector>

#include "cpu_device/estimate/estimate.hpp"
#include "cpu_device/estimate/work.hpp"

namespace ladder::cpu_device::estimate {

constexpr int sector_bytes = 32;
constexpr int line_bytes = 128;
constexpr int line_sectors = line_bytes / sector_bytes;

/// The part of one cache line that an access touches.
struct LineUse {
  u64 line = 0;                           ///< Its address, over `line_bytes`.
  std::array<u32, line_sectors> bytes{};  ///< A bit for each byte of each sector.
  std::uint16_t allocation = 0;           ///< An index into `Sample::allocations`.
  std::uint8_t crowd = 1;                 ///< Of an atomic: the most lanes that name one word.
};

/// Where a load finds its data.
enum class Source : std::uint8_t { shared, l1, l2, memory };

struct Access {
  ptx::Space space = ptx::Space::global;
  Source source = Source::shared;
  std::uint16_t allocation = 0;  ///< Of the line that came from furthest away.
  u32 first_line = 0;            ///< An index into `BlockTrace::lines`.
  u32 line_count = 0;
  float instructions = 1;  ///< A fraction, if ptxas joins it with its neighbours.
  float passes = 0;        ///< Through the storage of shared memory and the L1 cache.
  float ideal_passes = 0;
  float counting_passes = 0;  ///< Of a shared atomic, if lanes with one address can share a pass.
  float l2_cycles = 0;
  float memory_cycles = 0;
};

struct Event {
  static constexpr u32 no_access = ~0U;

  u32 position = 0;
  float weight = 1;  ///< For how many runs of the instruction it stands.
  engine::Lanes lanes = 0;
  u32 access = no_access;  ///< An index into `BlockTrace::accesses`.
};

struct BlockTrace {
  std::vector<std::vector<Event>> warps;
  /// For each barrier that the block passed, and then its end: how many events each warp had.
  std::vector<std::vector<u32>> phase_ends;
  std::vector<Access> accesses;
  std::vector<LineUse> lines;
  double instructions = 0;  ///< The sum of the weights.

  std::span<const LineUse> lines_of(const Access& access) const {
    return std::span(lines).subspan(access.first_line, access.line_count);
  }
};

struct Sample {
  std::vector<BlockTrace> blocks;  ///< Neighbours, which would run at the same time.
  /// How much more work an average block of the grid has than an average one of these.
  double correction = 1;
  std::vector<Allocation> allocations;
};

}  // namespace ladder::cpu_device::estimate
