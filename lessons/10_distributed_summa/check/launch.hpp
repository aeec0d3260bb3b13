/// @file
/// Turns one process into a job of several ranks, so that a lesson's executables are started like
/// any other's.
#pragma once

#include <functional>

namespace ladder::mpi {

/// Runs `lead` on rank 0 while the other ranks obey its orders, and returns the exit status.
///
/// Under `mpirun` or `srun` the job has the ranks that it was given. Otherwise this executable is
/// started again with `argv`, as `ranks` ranks on this machine, none of which outlives this call.
/// @throws device::Unavailable if MPI cannot start them, or cannot join `srun`'s tasks.
int run_as_job(int ranks, const char* const* argv, const std::function<int()>& lead);

/// Whether somebody else's launcher chose the number of ranks.
bool was_launched_by_user();

}  // namespace ladder::mpi
