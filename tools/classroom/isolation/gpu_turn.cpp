#include "tools/classroom/isolation/gpu_turn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <functional>
#include <string>
#include <system_error>

#include "tools/toolchain/settings.hpp"

namespace ladder::classroom {
namespace {

/// Not in TMPDIR, which a cluster makes private to each job.
std::string lock_file() {
  const std::string visible = toolchain::environment_variable("CUDA_VISIBLE_DEVICES");
  const std::string gpu = visible.empty() ? "0" : visible.substr(0, visible.find(','));
  return fmt::format("/tmp/ladder-{}-gpu-{:x}.lock", getuid(), std::hash<std::string>{}(gpu));
}

void take_lock(const Descriptor& lock, int mode) {
  if (TEMP_FAILURE_RETRY(flock(lock.get(), mode)) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot lock " + lock_file());
}

}  // namespace

GpuTurn::GpuTurn()
    : lock_(open(lock_file().c_str(), O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600)) {
  take_lock(lock_, LOCK_SH);
}

// flock gives up the shared lock before it waits, so two waiters cannot block each other.
void GpuTurn::wait_until_alone() { take_lock(lock_, LOCK_EX); }

}  // namespace ladder::classroom
