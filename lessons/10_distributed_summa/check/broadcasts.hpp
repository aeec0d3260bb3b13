/// @file
/// Watches checked code's use of MPI. The standard lets a program define `MPI_Bcast` itself and
/// reach the library's as `PMPI_Bcast`, and broadcasts.cpp does so for broadcasts and for waits.
#pragma once

#include <cstdint>
#include <functional>

namespace ladder::mpi {

/// What one rank broadcast and heard. A broadcast counts as sent once for each receiver.
struct Traffic {
  std::int64_t sent_bytes = 0;
  std::int64_t received_bytes = 0;
  int sent_broadcasts = 0;
  int overlapped_broadcasts = 0;  ///< Of those, the ones beside a product. A GPU cannot tell.
};

/// Runs `work`, which the other ranks are running too.
///
/// The job ends with a finding if the ranks deadlock or disagree about a broadcast, if one is left
/// unfinished, or if `work` throws while others may be waiting for it. On the CPU device a
/// broadcast's buffer is also checked against the copies that use it.
Traffic watch_mpi(int ranks, const std::function<void()>& work);

}  // namespace ladder::mpi
