#include "cpu_device/runtime/streams/stream_order.hpp"

#include <algorithm>

namespace ladder::cpu_device {

StreamId StreamOrder::create(bool blocking) {
  const auto stream = static_cast<StreamId>(issued_.size());
  issued_.push_back(0);
  finished_.push_back(0);
  const int number = spare_numbers_.empty()
                         ? static_cast<int>(streams_.size())
                         : spare_numbers_.extract(spare_numbers_.begin()).value();
  streams_[stream] = {.blocking = blocking, .display_number = number};
  return stream;
}

void StreamOrder::destroy(StreamId stream) {
  streams_.at(stream).destroyed = true;
  retire_if_done(stream);
}

void StreamOrder::retire_if_done(StreamId stream) {
  const auto found = streams_.find(stream);
  if (found == streams_.end() || !is_finished(Ticket{stream, issued_[stream]})) return;
  busy_.erase(stream);
  ahead_of_default_.erase(stream);
  if (!found->second.destroyed) return;
  spare_numbers_.insert(found->second.display_number);
  streams_.erase(found);
}

bool StreamOrder::exists(StreamId stream) const {
  const auto found = streams_.find(stream);
  return found != streams_.end() && !found->second.destroyed;
}

/// What the host has waited for precedes all that is queued later, so clocks need not carry it.
void StreamOrder::merge(Mark& into, const Mark& from) const {
  for (const auto& [stream, number] : from.last_numbers) {
    if (is_finished(Ticket{stream, number})) continue;
    std::int64_t& last = into.last_numbers[stream];
    last = std::max(last, number);
  }
  into.seconds = std::max(into.seconds, from.seconds);
}

void StreamOrder::drop_finished(Mark& mark) const {
  std::erase_if(mark.last_numbers, [&](const auto& entry) {
    return is_finished(Ticket{entry.first, entry.second});
  });
}

bool StreamOrder::is_finished(const Mark& mark) const {
  return std::all_of(mark.last_numbers.begin(), mark.last_numbers.end(), [&](const auto& entry) {
    return is_finished(Ticket{entry.first, entry.second});
  });
}

const Mark& StreamOrder::mark(StreamId stream) {
  Stream& own = streams_.at(stream);
  if (stream == default_stream) {
    for (const StreamId other : ahead_of_default_) merge(own.mark, streams_.at(other).mark);
    ahead_of_default_.clear();
  } else if (own.blocking && own.follows_default < issued_[default_stream]) {
    merge(own.mark, streams_.at(default_stream).mark);
    own.follows_default = issued_[default_stream];
  }
  return own.mark;
}

Mark StreamOrder::mark_of_all_streams() const {
  Mark all;
  for (const StreamId stream : busy_) {
    all.last_numbers[stream] = issued_[stream];
    all.seconds = std::max(all.seconds, streams_.at(stream).mark.seconds);
  }
  return all;
}

Ticket StreamOrder::enqueue(StreamId stream) {
  Stream& own = streams_.at(stream);
  if (busy_.insert(stream).second) drop_finished(own.mark);
  mark(stream);
  if (own.blocking && stream != default_stream) ahead_of_default_.insert(stream);
  return {stream, own.mark.last_numbers[stream] = ++issued_[stream]};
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
    retire_if_done(stream);
  }
}

bool StreamOrder::precedes(Ticket earlier, StreamId stream) const {
  if (is_finished(earlier)) return true;
  const auto& last_numbers = streams_.at(stream).mark.last_numbers;
  const auto last = last_numbers.find(earlier.stream);
  return last != last_numbers.end() && earlier.number <= last->second;
}

}  // namespace ladder::cpu_device
