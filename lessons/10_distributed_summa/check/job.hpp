/// @file
/// This process's place among the ranks. Rank 0 is the leader: it alone serves the judge or runs
/// the program, and it sends the others their orders.
#pragma once

#include <string>

#include "common/cuda/process_grid.hpp"
#include "common/report/finding.hpp"

namespace ladder::mpi {

constexpr int leader = 0;

/// Messages between the leader and the others, out of the way of whatever checked code sends.
enum Tag { order_tag, reply_tag, stuck_tag };

/// Starts MPI. From here on an MPI error, or a call of `exit`, is a finding that ends the job.
void join_job();
void leave_job();

int job_rank();
int job_size();

/// This rank's number among those on its machine.
int rank_on_machine();
int ranks_on_machine();

void send(int rank, Tag tag, const std::string& bytes);
bool has_message(int rank, Tag tag);
std::string receive(int rank, Tag tag);

/// For when other ranks may be waiting for this one. Its launcher stops them when it has gone.
[[noreturn]] void end_job();
[[noreturn]] void end_job(const Finding& cause);

}  // namespace ladder::mpi
