#include "launch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

#include "common/device/errors.hpp"
#include "common/report/records.hpp"
#include "common/verify/fault.hpp"
#include "job.hpp"
#include "orders.hpp"

namespace ladder::mpi {
namespace {

namespace fs = std::filesystem;

/// Set for ranks that were started here. It names a file that they create once MPI is running.
constexpr const char* started_variable = "LADDER_MPI_STARTED";

/// Open MPI's settings for a small job on one machine: in a container, as root, with more ranks
/// than cores and with no network.
constexpr const char* local_settings[][2] = {
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    // Looking for networks and accelerators takes longer than all the cases.
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_osc", "^ucx"},
    {"OMPI_MCA_coll", "^hcoll,ucc"},
    {"HWLOC_COMPONENTS", "-gl,-opencl"},
#if OMPI_MAJOR_VERSION >= 5
    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
    {"PRTE_MCA_hwloc_default_binding_policy", "none"},
    {"OMPI_MCA_smsc", "^cma"},
#else
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},  // Containers forbid the others.
    {"OMPI_MCA_plm", "isolated"},                          // No ssh.
    {"OMPI_MCA_ess_singleton_isolated", "1"},
    {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    {"OMPI_MCA_orte_execute_quiet", "1"},  // A finding says why a job ended.
#endif
};

/// Jobs that start together would race to create and delete Open MPI's usual folder.
struct JobFolder {
  JobFolder() {
    if (mkdtemp(path.data()) == nullptr) {
      throw device::Unavailable("MPI needs a temporary folder: set TMPDIR to one of yours.");
    }
    setenv("OMPI_MCA_orte_tmpdir_base", path.c_str(), /*overwrite=*/1);
  }
  JobFolder(const JobFolder&) = delete;
  JobFolder& operator=(const JobFolder&) = delete;
  ~JobFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string path = fs::temp_directory_path() / "ladder-mpi-XXXXXX";
};

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

bool is_rank() {
  if (is_set(started_variable) || is_set("OMPI_COMM_WORLD_RANK")) return true;
  // srun marks every task as a rank, even a shell or `ladder`, and their children inherit that.
  return !is_set(records_variable) && (is_set("PMIX_RANK") || is_set("PMI_RANK"));
}

/// Inside a Slurm job, Open MPI would try to join that job in place of starting its own.
void hide_outer_job() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    for (const char* prefix :
         {"SLURM_", "PMI_", "PMIX_RANK", "PMIX_NAMESPACE", "PMIX_SERVER_", "PMIX_DSTORE_"}) {
      if (name.starts_with(prefix)) names.push_back(name);
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

/// Without PMIx, each task of `srun -n 4` would silently be a job of its own. A process that such a
/// task starts, as a shell does, is meant to be one.
void require_all_tasks(int joined_ranks) {
  const auto number_in = [](const char* variable) {
    const char* const text = std::getenv(variable);
    return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  };
  const long tasks = number_in("SLURM_STEP_NUM_TASKS");
  if (number_in("SLURM_TASK_PID") != getpid() || tasks <= joined_ranks) return;
  throw device::Unavailable(fmt::format(
      "srun started {} tasks, but MPI cannot join them. Use `srun --mpi=pmix`, or mpirun inside "
      "the allocation.",
      tasks));
}

/// There is one file for a profile, and it is the leader's.
void write_no_profile() {
  unsetenv("LADDER_PROFILE");
  unsetenv("LADDER_TIMELINE");
}

/// Dismisses the other ranks however the leader's work ends.
struct Leadership {
  ~Leadership() {
    dismiss_ranks();
    leave_job();
  }
};

int take_part(const std::function<int()>& lead) {
  const char* const started = std::getenv(started_variable);
  // Each rank has a process group of its own, so killing mpirun's would leave the ranks running.
  if (started != nullptr) prctl(PR_SET_PDEATHSIG, SIGKILL);
  join_job();
  if (started != nullptr) close(creat(started, 0600));

  if (job_rank() == leader) {
    const Leadership leadership;
    require_all_tasks(job_size());
    return lead();
  }
  write_no_profile();
  obey_orders();
  leave_job();
  return 0;
}

/// @return mpirun's exit status, which is 128 plus the signal if one killed it or a rank.
int run_mpirun(int ranks, const char* const* argv) {
  const std::string count = std::to_string(ranks);
  const std::string self = fs::read_symlink("/proc/self/exe");
  std::vector<const char*> words = {LADDER_MPIEXEC, "-n", count.c_str(), self.c_str()};
  for (++argv; *argv != nullptr; ++argv) words.push_back(*argv);
  words.push_back(nullptr);

  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv(words.front(), const_cast<char* const*>(words.data()));
    _exit(127);
  }
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return 127;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int start_ranks(int ranks, const char* const* argv, const JobFolder& folder) {
  const std::string started = folder.path + "/started";
  setenv(started_variable, started.c_str(), /*overwrite=*/1);
  const int status = run_mpirun(ranks, argv);
  write_no_profile();
  if (!fs::exists(started)) {
    throw device::Unavailable(fmt::format(
        "MPI could not start {} ranks. To see why: {} -n 2 hostname", ranks, LADDER_MPIEXEC));
  }
  if (status <= 128) return status;
  if (status == 128 + SIGKILL) {
    throw device::Unavailable(
        "A rank was killed from outside, so the others were stopped. Did the machine run out of "
        "memory?");
  }
  emit(verify::error(Kind::crash,
                     fmt::format("A rank died ({}), so the others were stopped.\nWas MPI given a "
                                 "device pointer, or too large a count?",
                                 strsignal(status - 128))));
  return 1;
}

}  // namespace

int run_as_job(int ranks, const char* const* argv, const std::function<int()>& lead) {
  if (is_rank()) return take_part(lead);
  require_all_tasks(1);
  hide_outer_job();
  for (const auto& [name, value] : local_settings) setenv(name, value, /*overwrite=*/0);
  const JobFolder folder;
  // A single rank needs no launcher, which suits debuggers and compute-sanitizer.
  return ranks == 1 ? take_part(lead) : start_ranks(ranks, argv, folder);
}

bool was_launched_by_user() { return is_rank() && !is_set(started_variable); }

}  // namespace ladder::mpi
