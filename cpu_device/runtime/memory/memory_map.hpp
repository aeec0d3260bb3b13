/// @file
/// Which buffer an address belongs to.
///
/// Allocations and device variables lie far apart in one huge reservation, the arena. So an access
/// that misses its buffer lands in the gap round it rather than in a neighbour, and a table finds
/// the buffer in one step. A freed buffer keeps its place until the arena has come full circle.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

/// All that the hooks need on their fast path. It is empty before the first allocation.
struct Arena {
  static constexpr size_t chunk_bytes = size_t{1} << 20;

  Address start = 0;
  size_t bytes = 0;
  Buffer** owners = nullptr;  ///< Of each chunk.

  bool contains(Address address) const { return address - start < bytes; }

  /// The buffer whose bytes or gaps hold `address`, or null.
  Buffer* owner(Address address) const {
    return contains(address) ? owners[(address - start) / chunk_bytes] : nullptr;
  }
};

extern constinit Arena arena;

class MemoryMap {
 public:
  /// A buffer in the arena; null if the system has no room for it.
  Buffer* allocate(Space space, size_t bytes);

  /// A buffer for memory that the program already has: a variable, or registered host memory.
  Buffer& adopt(Space space, ByteRange range);

  void release(Buffer& buffer);

  /// In the arena, this also finds freed buffers and near misses.
  Buffer* find(Address address) const;

  /// An adopted buffer that overlaps `range`, or null.
  Buffer* find_adopted(ByteRange range) const;

  /// Shrinks `window` round `address`, which is in no buffer, until it holds none.
  void exclude_buffers_from(ByteRange& window, Address address) const;

  /// In the order of their allocation.
  std::vector<Buffer*> live_buffers() const;

  size_t allocated_bytes() const { return allocated_bytes_; }

 private:
  struct Slot {
    size_t chunks = 0;
    std::unique_ptr<Buffer> buffer;
  };

  bool clear_chunks(size_t first, size_t count);
  std::optional<size_t> claim_chunks(size_t count);

  std::map<size_t, Slot> slots_;                        ///< By their first chunk.
  std::map<Address, std::unique_ptr<Buffer>> adopted_;  ///< By their end.
  size_t next_chunk_ = 0;
  size_t allocated_bytes_ = 0;
};

MemoryMap& memory_map();

/// Lets the runtime itself touch part of a buffer, for as long as this lives.
class Unguarded {
 public:
  /// `buffer` may be null, for ordinary host memory.
  Unguarded(const Buffer* buffer, ByteRange range);
  Unguarded(const Unguarded&) = delete;
  Unguarded& operator=(const Unguarded&) = delete;
  ~Unguarded();

 private:
  ByteRange range_;
};

}  // namespace ladder::cpu_device
