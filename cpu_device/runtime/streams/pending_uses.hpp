/// @file
/// The queued operations that may still be using a buffer.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cpu_device/runtime/memory/byte_ranges.hpp"
#include "cpu_device/runtime/reporting/places.hpp"
#include "cpu_device/runtime/streams/stream_order.hpp"

namespace ladder::cpu_device {

struct QueuedWork {
  Ticket ticket;
  std::string name;  ///< "the upload", "kernel add"
  CallStack queued_at;
};

struct Use {
  std::shared_ptr<const QueuedWork> work;
  Access access = Access::read;
  ByteRanges ranges;
};

struct Hazard {
  Use earlier;
  Address address = 0;
};

class PendingUses {
 public:
  void add(Use use, const StreamOrder& order);

  /// A use that conflicts with this one and need not have ended before it. This one is the last
  /// operation of `stream` or, without a stream, the host's.
  std::optional<Hazard> find_hazard(Access access, const ByteRanges& ranges,
                                    std::optional<StreamId> stream, const StreamOrder& order) const;

  /// Shrinks `window` round `address` until the host may access all of it in this way.
  void exclude_from(ByteRange& window, Address address, Access access,
                    const StreamOrder& order) const;

 private:
  /// Uses of one kind whose spans are within a factor of two, by their first byte and their stream.
  /// So those that may overlap a range lie together, however many others there are.
  using Shelf = std::multimap<std::pair<Address, StreamId>, Use>;

  std::map<std::pair<Access, size_t>, Shelf> shelves_;  ///< By kind, and by longest span.
  size_t adds_until_sweep_ = 0;
};

}  // namespace ladder::cpu_device
