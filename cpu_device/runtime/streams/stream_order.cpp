#include "cpu_device/runtime/streams/stream_order.hpp"

#include <algorithm>

namespace ladder::cpu_device {

StreamId StreamOrder::create(bool blocking) {
  const auto stream = static_cast<StreamId>(issued_.size());
  issued_.push_back(0);
  finished_.push_back(0);
  std::vector<bool> taken(streams_.size() + 1);
  for (const auto& [id, other] : streams_) {
    const bool gone = other.destroyed && is_finished({id, issued_[id]});
    if (!gone && other.display_number < static_cast<int>(taken.size()))
      taken[other.display_number] = true;
  }
  const auto number =
      static_cast<int>(std::find(taken.begin(), taken.end(), false) - taken.begin());
  streams_[stream] = {
      .blocking = blocking, .destroyed = false, .display_number = number, .mark = {}};
  return stream;
}

void StreamOrder::destroy(StreamId stream) { streams_.at(stream).destroyed = true; }

bool StreamOrder::exists(StreamId stream) const {
  const auto found = streams_.find(stream);
  return found != streams_.end() && !found->second.destroyed;
}

/// What the host has waited for precedes all that is queued later, so clocks need not carry it.
void StreamOrder::merge(Mark& into, const Mark& from) const {
  for (const auto& [stream, number] : from.last_numbers) {
    std::int64_t& last = into.last_numbers[stream];
    last = std::max(last, number);
  }
  std::erase_if(into.last_numbers, [&](const auto& entry) {
    return is_finished({entry.first, entry.second});
  });
  into.seconds = std::max(into.seconds, from.seconds);
}

const Mark& StreamOrder::mark(StreamId stream) {
  Stream& own = streams_.at(stream);
  if (stream == default_stream) {
    for (const auto& [id, other] : streams_) {
      if (id != default_stream && other.blocking) merge(own.mark, other.mark);
    }
  } else if (own.blocking) {
    merge(own.mark, streams_.at(default_stream).mark);
  }
  return own.mark;
}

Mark StreamOrder::mark_of_all_streams() const {
  Mark all;
  for (const auto& [id, stream] : streams_) merge(all, stream.mark);
  return all;
}

Ticket StreamOrder::enqueue(StreamId stream) {
  mark(stream);
  return {stream, streams_.at(stream).mark.last_numbers[stream] = ++issued_[stream]};
}

void StreamOrder::set_end_seconds(StreamId stream, double seconds) {
  streams_.at(stream).mark.seconds = seconds;
}

void StreamOrder::stream_waits(StreamId stream, const Mark& mark) {
  merge(streams_.at(stream).mark, mark);
}

void StreamOrder::host_waits(const Mark& mark) {
  for (const auto& [stream, number] : mark.last_numbers) {
    finished_[stream] = std::max(finished_[stream], number);
  }
  std::erase_if(streams_, [&](const auto& entry) {
    return entry.second.destroyed && is_finished({entry.first, issued_[entry.first]});
  });
}

bool StreamOrder::precedes(Ticket earlier, StreamId stream) const {
  if (is_finished(earlier)) return true;
  const auto& last_numbers = streams_.at(stream).mark.last_numbers;
  const auto last = last_numbers.find(earlier.stream);
  return last != last_numbers.end() && earlier.number <= last->second;
}

}  // namespace ladder::cpu_device
