#include "job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "common/report/records.hpp"
#include "common/verify/fault.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder::mpi {
namespace {

struct Membership {
  int rank = 0;
  int size = 0;  ///< 0 outside a job.
  int rank_on_machine = 0;
  int ranks_on_machine = 0;
  MPI_Comm control_line = MPI_COMM_NULL;
};

Membership membership;

void on_mpi_error(MPI_Comm* /*communicator*/, int* code, ...) {
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(*code, text, &length);
  end_job(cpu_device::at_current_line(verify::error(
      Kind::api, fmt::format("An MPI call failed: {}.\nA root is a rank's number in that "
                             "communicator, and no count or colour may be negative.",
                             text))));
}

void on_exit_of_rank() {
  if (membership.size == 0) return;
  end_job(verify::error(
      Kind::crash,
      fmt::format("Rank {} called exit, so the others were stopped.\nA step must return to its "
                  "caller, on every rank.",
                  membership.rank)));
}

}  // namespace

void join_job() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &membership.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &membership.size);
  MPI_Comm_dup(MPI_COMM_WORLD, &membership.control_line);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &membership.rank_on_machine);
  MPI_Comm_size(machine, &membership.ranks_on_machine);
  MPI_Comm_free(&machine);

  // Communicators that are made from this one inherit its handler.
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(on_mpi_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  std::atexit(on_exit_of_rank);
}

void leave_job() {
  MPI_Finalize();
  membership = {};
}

int job_rank() { return membership.rank; }
int job_size() { return membership.size; }
int rank_on_machine() { return membership.rank_on_machine; }
int ranks_on_machine() { return membership.ranks_on_machine; }

void send(int rank, Tag tag, const std::string& bytes) {
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, tag,
           membership.control_line);
}

bool has_message(int rank, Tag tag) {
  int has_arrived = 0;
  MPI_Iprobe(rank, tag, membership.control_line, &has_arrived, MPI_STATUS_IGNORE);
  return has_arrived != 0;
}

std::string receive(int rank, Tag tag) {
  MPI_Status status;
  int count = 0;
  MPI_Probe(rank, tag, membership.control_line, &status);
  MPI_Get_count(&status, MPI_BYTE, &count);
  std::string bytes(count, '\0');
  MPI_Recv(bytes.data(), count, MPI_BYTE, rank, tag, membership.control_line, MPI_STATUS_IGNORE);
  return bytes;
}

void end_job() {
  std::fflush(nullptr);
  // MPI_Abort might first deliver a message into memory that the checked code has freed.
  _exit(1);
}

void end_job(const Finding& cause) {
  emit(cause);
  end_job();
}

}  // namespace ladder::mpi
