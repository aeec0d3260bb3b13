/// @file
/// `troubled_job TROUBLE`: three ranks list themselves and mpirun in the file `processes`. Then
/// they meet in a broadcast, to which rank 2 is `late`, or `absent`, or before which it `exits`,
/// `crashes`, is `killed` or `sleeps` for ever.

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "common/program/program.hpp"
#include "lessons/10_distributed_summa/check/broadcasts.hpp"
#include "lessons/10_distributed_summa/check/job.hpp"
#include "lessons/10_distributed_summa/check/launch.hpp"
#include "lessons/10_distributed_summa/check/orders.hpp"

namespace {

using namespace ladder::mpi;

constexpr int ranks = 3;
std::string trouble;

void meet() {
  if (job_rank() == 2) {
    if (trouble == "absent") return;
    if (trouble == "late") sleep(3);
    if (trouble == "exits") std::exit(0);
    if (trouble == "crashes") std::abort();
    if (trouble == "killed") std::raise(SIGKILL);
    if (trouble == "sleeps") pause();
  }
  int word = 0;
  MPI_Bcast(&word, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

void watch_meeting() { watch_mpi(ranks, meet); }
pid_t process_of() { return getpid(); }

int lead() {
  std::FILE* const list = std::fopen("processes.new", "w");
  for (const pid_t process : ask_ranks(ranks, process_of)) fmt::print(list, "{}\n", process);
  fmt::print(list, "{}\n", getppid());
  std::fclose(list);
  std::rename("processes.new", "processes");
  ask_ranks(ranks, watch_meeting);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  trouble = argc > 1 ? argv[1] : "";
  return ladder::run_or_refuse([&] { return run_as_job(ranks, argv, lead); });
}
