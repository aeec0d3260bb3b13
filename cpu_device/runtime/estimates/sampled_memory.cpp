#include "cpu_device/runtime/estimates/sampled_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/estimates/chosen_gpu.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

struct CachedBuffers : std::map<Address, double> {};

bool some_are_unknown = false;

}  // namespace

std::optional<estimate::Allocation> SampledMemory::allocation_at(engine::u64 address) const {
  const Buffer* buffer = memory_map().find(address);
  if (buffer == nullptr || buffer->freed || buffer->on_device != nullptr) return std::nullopt;
  opened_.emplace_back(buffer, buffer->range());
  return estimate::Allocation{buffer->start, buffer->bytes, !buffer->is_unknown,
                              lasting<CachedBuffers>().contains(buffer->start),
                              buffer->is_on_host()};
}

void note_unknown(Buffer& buffer) {
  buffer.is_unknown = true;
  if (!std::exchange(some_are_unknown, true)) lasting<Muted>();
}

bool has_unknown_values() { return some_are_unknown; }

bool is_left_out(size_t bytes) {
  constexpr size_t most_bytes = 1 << 20;
  return sampling() == Sampling::all && bytes > most_bytes;
}

void note_cached(const std::vector<estimate::Allocation>& allocations) {
  CachedBuffers& cached = lasting<CachedBuffers>();
  const auto add_all = [&] {
    for (const estimate::Allocation& it : allocations)
      cached[it.start] = static_cast<double>(it.bytes);
    double bytes = 0;
    for (const auto& [start, own_bytes] : cached) bytes += own_bytes;
    const bool fits = bytes <= 0.75 * gpu().l2_bytes;
    if (!fits) cached.clear();
    return fits;
  };
  if (!add_all()) add_all();  // Once more, without the older ones.
}

void empty_caches() { lasting<CachedBuffers>().clear(); }

void repeat_lazily(void* pointer, std::int64_t bytes, std::int64_t start_bytes) {
  const DeviceLock lock;
  const ByteRange all = bytes_at(pointer, bytes);
  const Unguarded open(memory_map().find(all.start), all);
  const size_t page_bytes = sysconf(_SC_PAGESIZE);
  const size_t lead_bytes = (page_bytes - all.start % page_bytes) % page_bytes;
  const size_t piece_bytes = (start_bytes - lead_bytes) / page_bytes * page_bytes;
  const int file = memfd_create("input", MFD_CLOEXEC);
  if (write(file, to_pointer(all.start + lead_bytes), piece_bytes) ==
      static_cast<ssize_t>(piece_bytes)) {
    // The last part of a page stays as it is.
    for (Address at = all.start + lead_bytes + piece_bytes; at + page_bytes <= all.end;
         at += piece_bytes) {
      const size_t count = std::min(piece_bytes, (all.end - at) / page_bytes * page_bytes);
      static_cast<void>(mmap(to_pointer(at), count, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0));
    }
  }
  close(file);
}

}  // namespace ladder::cpu_device
