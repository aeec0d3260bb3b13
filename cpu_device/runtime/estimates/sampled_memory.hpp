/// @file
/// What estimates know of the program's memory: which buffers hold what they should, and which the
/// L2 cache still has.
#pragma once

#include <list>

#include "cpu_device/estimate/estimate.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"

namespace ladder::cpu_device {

/// Opens each buffer that a sample asks for, for as long as this lives.
class SampledMemory : public estimate::Memory {
 public:
  std::optional<estimate::Allocation> allocation_at(engine::u64 address) const override;

 private:
  mutable std::list<Unguarded> opened_;
};

/// The work that should have filled this buffer was only sampled. Nothing is reported from now on,
/// since the program goes on with values that it would never have had.
void note_unknown(Buffer& buffer);

/// Whether that has happened yet.
bool has_unknown_values();

/// Whether a copy or memset of so many bytes is left out, to spare the time.
bool is_left_out(size_t bytes);

/// A launch has just used these.
void note_cached(const std::vector<estimate::Allocation>& allocations);
void empty_caches();

}  // namespace ladder::cpu_device
