#include "cpu_device/runtime/memory/memory_map.hpp"

#include <algorithm>
#include <new>

#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/memory/pages.hpp"

namespace ladder::cpu_device {
namespace {

struct Reservation {
  ZeroPages addresses;
  ZeroPages owners;
};

/// Takes as much address space as the process is allowed, up to a tebibyte.
void reserve_arena() {
  auto& reservation = lasting<Reservation>();
  for (size_t bytes = size_t{1} << 40; arena.bytes == 0 && bytes >= Arena::chunk_bytes;
       bytes /= 2) {
    try {
      reservation.owners = ZeroPages(bytes / Arena::chunk_bytes * sizeof(void*));
      reservation.addresses = ZeroPages(bytes, /*accessible=*/false);
      arena = {to_address(reservation.addresses.data()), bytes,
               reinterpret_cast<Buffer**>(reservation.owners.data())};
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
}

size_t chunks_for(size_t bytes) { return bytes / Arena::chunk_bytes + 1; }

/// The gap on each side is as large as the buffer, within reason.
size_t gap_chunks_for(size_t bytes) { return std::min<size_t>(chunks_for(bytes) + 1, 256); }

}  // namespace

constinit Arena arena;

MemoryMap& memory_map() { return lasting<MemoryMap>(); }

/// Forgets the freed buffers there. At a live one it moves the search past it, and fails.
bool MemoryMap::clear_chunks(size_t first, size_t count) {
  auto slot = slots_.lower_bound(first);
  while (slot != slots_.end() && slot->first < first + count) {
    if (!slot->second.buffer->freed) {
      next_chunk_ = slot->first + slot->second.chunks;
      return false;
    }
    std::fill_n(&arena.owners[slot->first], slot->second.chunks, nullptr);
    slot = slots_.erase(slot);
  }
  return true;
}

std::optional<size_t> MemoryMap::claim_chunks(size_t count) {
  for (int laps = 0; laps < 2;) {
    if (next_chunk_ + count > arena.bytes / Arena::chunk_bytes) {
      next_chunk_ = 0;
      ++laps;
    } else if (clear_chunks(next_chunk_, count)) {
      next_chunk_ += count;
      return next_chunk_ - count;
    }
  }
  return std::nullopt;
}

Buffer* MemoryMap::allocate(Space space, size_t bytes) {
  reserve_arena();
  const size_t chunks = chunks_for(bytes) + 2 * gap_chunks_for(bytes);
  const std::optional<size_t> first = claim_chunks(chunks);
  if (!first) return nullptr;

  auto buffer = std::make_unique<Buffer>();
  buffer->start = arena.start + (*first + gap_chunks_for(bytes)) * Arena::chunk_bytes;
  buffer->bytes = bytes;
  buffer->space = space;
  buffer->written = ByteSet(bytes);
  if (space == Space::pinned) buffer->written.add(0, bytes);
  if (!set_accessible(buffer->start, bytes, true)) return nullptr;
  if (buffer->is_guarded()) set_accessible(buffer->start, buffer->guarded_bytes(), false);

  allocated_bytes_ += bytes;
  std::fill_n(&arena.owners[*first], chunks, buffer.get());
  return (slots_[*first] = {chunks, std::move(buffer)}).buffer.get();
}

Buffer& MemoryMap::adopt(Space space, ByteRange range) {
  Buffer& buffer = *(adopted_[range.end] = std::make_unique<Buffer>());
  buffer.start = range.start;
  buffer.bytes = range.size();
  buffer.space = space;
  buffer.written = ByteSet(buffer.bytes);
  buffer.written.add(0, buffer.bytes);
  return buffer;
}

void MemoryMap::release(Buffer& buffer) {
  if (!arena.contains(buffer.start)) {
    adopted_.erase(buffer.range().end);
    return;
  }
  allocated_bytes_ -= buffer.bytes;
  discard_pages(buffer.start, chunks_for(buffer.bytes) * Arena::chunk_bytes);
  buffer.freed = true;
  buffer.open_bytes = 0;
  buffer.written = {};
  buffer.accesses.reset();
  buffer.pending = {};
}

Buffer* MemoryMap::find(Address address) const {
  return arena.contains(address) ? arena.owner(address) : find_adopted({address, address + 1});
}

Buffer* MemoryMap::find_adopted(ByteRange range) const {
  const auto next = adopted_.upper_bound(range.start);
  return next != adopted_.end() && next->second->start < range.end ? next->second.get() : nullptr;
}

void MemoryMap::exclude_buffers_from(ByteRange& window, Address address) const {
  const auto next = adopted_.upper_bound(address);
  if (next != adopted_.end()) window.end = std::min(window.end, next->second->start);
  if (next != adopted_.begin()) window.start = std::max(window.start, std::prev(next)->first);
  ByteRanges(Rows{arena.start, arena.bytes}).exclude_from(window, address);
}

std::vector<Buffer*> MemoryMap::live_buffers() const {
  std::vector<Buffer*> live;
  for (const auto& [first, slot] : slots_) {
    if (!slot.buffer->freed) live.push_back(slot.buffer.get());
  }
  for (const auto& [end, buffer] : adopted_) live.push_back(buffer.get());
  return live;
}

Unguarded::Unguarded(const Buffer* buffer, ByteRange range) {
  if (buffer == nullptr || !buffer->is_guarded()) return;
  range_ = {range.start,
            std::clamp(buffer->start + buffer->guarded_bytes(), range.start, range.end)};
  if (range_.size() > 0) set_accessible(range_.start, range_.size(), true);
}

Unguarded::~Unguarded() {
  if (range_.size() > 0) set_accessible(range_.start, range_.size(), false);
}

}  // namespace ladder::cpu_device
