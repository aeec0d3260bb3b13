// The stream checker against the definition: a graph with an edge for each of CUDA's ordering
// rules.
#include <doctest/doctest.h>

#include <array>
#include <bitset>
#include <random>

#include "cpu_device/runtime/streams/pending_uses.hpp"

namespace ladder::cpu_device {
namespace {

/// Makes random calls on the default stream, two blocking streams and a non-blocking one.
class RandomCalls {
 public:
  explicit RandomCalls(unsigned seed) : random_(seed) {
    for (StreamId stream = 1; stream < stream_count; ++stream) order_.create(is_blocking(stream));
  }

  /// Returns whether the call was a hazard.
  bool make_call() {
    const auto stream = static_cast<StreamId>(random_() % stream_count);
    Event& event = events_[random_() % events_.size()];
    switch (random_() % 8) {
      case 0:
        enqueue(stream);
        event = {order_.mark(stream), before_[stream]};
        return false;
      case 1:
        order_.stream_waits(stream, event.mark);
        before_[stream] |= event.before;
        enqueue(stream);
        return false;
      case 2:
        order_.host_waits(event.mark);
        finished_ |= event.before;
        return false;
      case 3:
        return use(std::nullopt);
      default:
        return use(stream);
    }
  }

 private:
  static constexpr int stream_count = 4;
  using Calls = std::bitset<64>;
  using Bytes = std::bitset<64>;

  struct Event {
    Mark mark;
    Calls before;
  };
  struct Made {
    Bytes bytes;
    Access access = Access::read;
  };

  static bool is_blocking(StreamId stream) { return stream != stream_count - 1; }

  Ticket enqueue(StreamId stream) {
    for (StreamId other = 0; other < stream_count; ++other) {
      const bool one_is_default = stream == default_stream || other == default_stream;
      if (one_is_default && is_blocking(stream) && is_blocking(other))
        before_[stream] |= before_[other];
    }
    before_[stream].set(made_.size());
    made_.emplace_back();
    return order_.enqueue(stream);
  }

  /// Without a stream, the host's.
  bool use(std::optional<StreamId> stream) {
    const Rows rows{random_() % 8 * 4, 1 + random_() % 2 * 3, 1 + random_() % 2, 16};
    Made made{{}, random_() % 2 == 0 ? Access::write : Access::read};
    for (size_t i = 0; i < rows.bytes(); ++i)
      made.bytes.set(rows.row(i / rows.row_bytes).start + i % rows.row_bytes);
    const Ticket ticket = stream ? enqueue(*stream) : Ticket{};
    const Calls ordered = stream ? finished_ | before_[*stream] : finished_;

    bool is_hazard = false;
    for (size_t i = 0; i < made_.size(); ++i) {
      is_hazard |= !ordered[i] && (made_[i].bytes & made.bytes).any() &&
                   conflict(made_[i].access, made.access);
    }
    REQUIRE(pending_.find_hazard(made.access, ByteRanges(rows), stream, order_).has_value() ==
            is_hazard);
    if (stream) {
      made_.back() = made;
      pending_.add(
          {std::make_shared<QueuedWork>(QueuedWork{ticket, "", {}}), made.access, ByteRanges(rows)},
          order_);
    }
    return is_hazard;
  }

  std::mt19937 random_;
  StreamOrder order_;
  PendingUses pending_;
  std::array<Event, 2> events_;
  std::vector<Made> made_;
  std::array<Calls, stream_count> before_;
  Calls finished_;
};

TEST_CASE("exactly the calls that are hazards are found") {
  int hazards = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    INFO("seed ", seed);
    RandomCalls calls(seed);
    for (int i = 0; i < 60; ++i) hazards += calls.make_call() ? 1 : 0;
  }
  CHECK(hazards > 300);
}

}  // namespace
}  // namespace ladder::cpu_device
