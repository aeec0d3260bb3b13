/// @file
/// Which queued operations are certain to finish before which others.
///
/// Every operation really runs at once. Vector clocks say what a GPU would have guaranteed.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace ladder::cpu_device {

using StreamId = int;
constexpr StreamId default_stream = 0;

/// One operation's place in its stream, from 1.
struct Ticket {
  StreamId stream = default_stream;
  std::int64_t number = 0;
};

/// The work that precedes some point in a stream.
struct Mark {
  std::map<StreamId, std::int64_t> last_numbers;
  double seconds = 0;  ///< When that work ends, on the modelled timeline.
};

class StreamOrder {
 public:
  /// A blocking stream and the default stream each wait for what the other was given earlier.
  StreamId create(bool blocking);
  void destroy(StreamId stream);
  bool exists(StreamId stream) const;

  /// What people are told: the lowest number, from 1, that no other stream had at its creation.
  int display_number(StreamId stream) const { return streams_.at(stream).display_number; }

  Ticket enqueue(StreamId stream);

  /// The stream's last operation ends at this modelled time.
  void set_end_seconds(StreamId stream, double seconds);

  /// Everything that the stream's next operation would follow.
  const Mark& mark(StreamId stream);
  /// What a wait for the stream waits for. An idle stream does not wait for the default one.
  const Mark& mark_for_wait(StreamId stream) {
    return stream == default_stream ? mark(stream) : streams_.at(stream).mark;
  }
  Mark mark_of_all_streams() const;
  bool is_blocking(StreamId stream) const { return streams_.at(stream).blocking; }
  bool is_finished(const Mark& mark) const;

  void stream_waits(StreamId stream, const Mark& mark);
  void host_waits(const Mark& mark);

  bool is_finished(Ticket ticket) const { return ticket.number <= finished_[ticket.stream]; }

  /// Whether `earlier` is certain to end before the stream's last operation starts.
  bool precedes(Ticket earlier, StreamId stream) const;

 private:
  struct Stream {
    bool blocking = true;
    bool destroyed = false;
    int display_number = 0;
    Mark mark{};
    std::int64_t follows_default = 0;  ///< The last operation there that its mark takes in.
  };

  void merge(Mark& into, const Mark& from) const;
  void drop_finished(Mark& mark) const;
  void retire_if_done(StreamId stream);

  std::map<StreamId, Stream> streams_ = {{default_stream, {}}};
  std::set<StreamId> busy_;  ///< With work that the host has not waited for.
  std::set<StreamId>
      ahead_of_default_;  ///< Blocking, with work that the default stream's mark lacks.
  std::set<int> spare_numbers_;
  std::vector<std::int64_t> issued_ = {0};    ///< By stream.
  std::vector<std::int64_t> finished_ = {0};  ///< By stream: what the host has waited for.
};

}  // namespace ladder::cpu_device
