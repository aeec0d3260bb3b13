#include "waiting.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "common/device/properties.hpp"
#include "common/timing/clock.hpp"
#include "common/verify/fault.hpp"
#include "job.hpp"

namespace ladder::mpi {
namespace {

constexpr double complaint_interval_seconds = 0.1;
constexpr int rounds_for_deadlock = 10;

/// A long message looks like no progress, so it is given the time that a slow network would need.
constexpr double slowest_bytes_per_second = 10e6;

constexpr const char* has_returned = "has returned";

/// The leader's view of who is stuck.
class Lookout {
 public:
  explicit Lookout(int ranks = 0) : ranks_(ranks) {}

  int ranks() const { return static_cast<int>(ranks_.size()); }

  /// Takes the leader's own complaint and collects the others'.
  void look_round(const std::string& own_complaint) {
    hear(leader, own_complaint);
    for (int rank = 1; rank < ranks(); ++rank) {
      while (has_message(rank, stuck_tag)) hear(rank, receive(rank, stuck_tag));
      if (has_message(rank, reply_tag)) hear(rank, has_returned);
    }
    if (!std::all_of(ranks_.begin(), ranks_.end(), [](const Rank& rank) { return rank.was_heard; }))
      return;
    for (Rank& rank : ranks_) rank.was_heard = false;
    if (++rounds_ == rounds_for_deadlock) end_job(deadlock());
  }

 private:
  struct Rank {
    std::string complaint;
    bool was_heard = false;  ///< In this round.
  };

  void hear(int rank, const std::string& complaint) {
    if (complaint != ranks_[rank].complaint) rounds_ = 0;
    ranks_[rank] = {complaint, true};
  }

  Finding deadlock() const {
    std::string text = "Deadlock: no rank can go on, so all were stopped.\n";
    for (int rank = 0; rank < ranks(); ++rank) {
      const std::string& complaint = ranks_[rank].complaint;
      text += fmt::format("rank {} {}\n", rank, complaint.substr(0, complaint.find('\0')));
    }
    return verify::error(
        Kind::hang,
        text + "Does every rank of a communicator make the same calls, in the same order?");
  }

  std::vector<Rank> ranks_;
  int rounds_ = 0;
};

Lookout lookout;
long progress_count = 0;
double next_complaint_seconds = 0;

}  // namespace

void note_progress(double bytes_in_flight) {
  ++progress_count;
  next_complaint_seconds = timing::now_seconds() + complaint_interval_seconds +
                           bytes_in_flight / slowest_bytes_per_second;
}

void note_waiting(const Whereabouts& whereabouts) {
  if (timing::now_seconds() < next_complaint_seconds) return;
  // The count tells one long wait from many short ones at the same place.
  const std::string complaint = whereabouts() + '\0' + std::to_string(progress_count);
  if (job_rank() == leader) {
    lookout.look_round(complaint);
  } else {
    send(leader, stuck_tag, complaint);
  }
  next_complaint_seconds = timing::now_seconds() + complaint_interval_seconds;
}

void wait_until(const std::function<bool()>& is_done, const Whereabouts& whereabouts) {
  while (!is_done()) {
    note_waiting(whereabouts);
    // MPI moves a long message only while it is being polled, and a GPU's times matter.
    if (device::is_gpu()) {
      sched_yield();
    } else {
      doze();
    }
  }
}

void doze() { usleep(200); }

void expect_replies_from(int ranks) { lookout = Lookout(ranks); }

void wait_for_replies() {
  note_progress();
  for (int rank = 1; rank < lookout.ranks(); ++rank) {
    wait_until([=] { return has_message(rank, reply_tag); }, [] { return has_returned; });
  }
}

}  // namespace ladder::mpi
