/// @file
/// Waiting for other ranks, in a way that notices a deadlock.
///
/// A rank that waits in vain tells the leader so ten times a second. It is a deadlock when every
/// rank that has not finished has said so ten times running. A rank that is merely slow, or that
/// gets no core, says nothing, so a busy machine is not mistaken for one.
#pragma once

#include <functional>
#include <string>

namespace ladder::mpi {

/// Finishes the sentence "rank 3 ...".
using Whereabouts = std::function<std::string()>;

/// Some communication has begun or ended, and `bytes_in_flight` have yet to travel.
void note_progress(double bytes_in_flight = 0);

/// This rank has looked, and still cannot go on. It may end the job.
void note_waiting(const Whereabouts& whereabouts);

void wait_until(const std::function<bool()>& is_done, const Whereabouts& whereabouts);

/// Gives up the core for a moment. MPI's own waits spin, and ranks may outnumber cores.
void doze();

/// On the leader: the first `ranks` ranks are about to be given an order.
void expect_replies_from(int ranks);

/// On the leader: returns when the reply of each can be received.
void wait_for_replies();

}  // namespace ladder::mpi
