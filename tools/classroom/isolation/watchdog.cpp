#include "tools/classroom/isolation/watchdog.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <utility>

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_children = "/proc/thread-self/children";

/// Folders in /proc.
struct Family {
  std::vector<fs::path> processes;
  std::vector<fs::path> threads;
};

/// A process may end at any moment, so a folder that vanishes is no error.
std::vector<fs::path> listing_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    paths.push_back(entry->path());
  }
  return paths;
}

void add_children(const fs::path& list, Family& family) {
  std::ifstream children(list);
  for (std::string id; children >> id;) family.processes.emplace_back("/proc/" + id);
}

/// Stops counting soon after `max_threads`.
Family family_of_this_thread(std::size_t max_threads) {
  Family family;
  add_children(own_children, family);
  for (std::size_t i = 0; i < family.processes.size() && family.threads.size() <= max_threads;
       ++i) {
    for (const fs::path& thread : listing_of(family.processes[i] / "task")) {
      family.threads.push_back(thread);
      add_children(thread / "children", family);
    }
  }
  return family;
}

/// Libraries and other mapped files are left out, since the system can drop their pages.
double memory_bytes_of(const Family& family) {
  double kibibytes = 0;
  for (const fs::path& process : family.processes) {
    std::ifstream status(process / "status");
    for (std::string line; std::getline(status, line);) {
      const bool counts = line.starts_with("RssAnon:") || line.starts_with("RssShmem:") ||
                          line.starts_with("VmSwap:");
      if (counts) kibibytes += std::stod(line.substr(line.find(':') + 1));
    }
  }
  return kibibytes * 1024;
}

/// Files that are open and have no name take room too.
double nameless_bytes_of(const Family& family) {
  double bytes = 0;
  for (const fs::path& process : family.processes) {
    for (const fs::path& descriptor : listing_of(process / "fd")) {
      struct stat file = {};
      const bool is_nameless =
          stat(descriptor.c_str(), &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0;
      if (is_nameless) bytes += static_cast<double>(file.st_blocks) * S_BLKSIZE;
    }
  }
  return bytes;
}

/// Even an empty file is charged, which bounds their number, and so the time that this takes.
bool holds_more_than(double max_bytes, const fs::path& folder) {
  constexpr double bytes_per_name = 64 << 10;
  double bytes = 0;
  for (std::vector<fs::path> waiting = {folder}; !waiting.empty() && bytes <= max_bytes;) {
    const std::vector<fs::path> paths = listing_of(waiting.back());
    waiting.pop_back();
    for (const fs::path& path : paths) {
      struct stat file = {};
      if (lstat(path.c_str(), &file) != 0) continue;
      bytes += bytes_per_name + static_cast<double>(file.st_blocks) * S_BLKSIZE;
      if (S_ISDIR(file.st_mode)) waiting.push_back(path);
    }
  }
  return bytes > max_bytes;
}

}  // namespace

Watchdog::Watchdog(const Allowance& allowance, fs::path folder)
    : allowance_(allowance), folder_(std::move(folder)) {}

bool Watchdog::is_possible() { return fs::exists(own_children); }

Breach Watchdog::look() {
  static const unsigned library_threads = 4 * std::thread::hardware_concurrency();
  const std::size_t max_threads = static_cast<std::size_t>(allowance_.processes) + library_threads;
  const Family family = family_of_this_thread(max_threads);
  if (family.threads.size() > max_threads) return Breach::processes;
  if (memory_bytes_of(family) > allowance_.memory_bytes) return Breach::memory;
  if (fair_seconds(family.threads) > allowance_.seconds) return Breach::time;

  constexpr int looks_per_disk_check = 8;
  if (++looks_ % looks_per_disk_check != 0) return Breach::none;
  const double room_bytes = allowance_.disk_bytes - nameless_bytes_of(family);
  return holds_more_than(room_bytes, folder_) ? Breach::disk : Breach::none;
}

double Watchdog::fair_seconds(const std::vector<fs::path>& threads) {
  // A longer gap means that the whole machine was paused.
  constexpr double longest_gap_seconds = 1;
  const Clock::duration gap = Clock::now() - last_look_;
  last_look_ += gap;
  wall_seconds_ += std::min(std::chrono::duration<double>(gap).count(), longest_gap_seconds);

  for (const fs::path& thread : threads) {
    double running_ns = 0;
    double waiting_ns = 0;
    if (std::ifstream(thread / "schedstat") >> running_ns >> waiting_ns) {
      times_[thread] = {running_ns * 1e-9, waiting_ns * 1e-9};
    }
  }
  ThreadTimes total;
  for (const auto& [thread, times] : times_) {
    total.running_seconds += times.running_seconds;
    total.waiting_seconds += times.waiting_seconds;
  }
  // Threads that wait only for each other must not stop the clock, so running always counts.
  return std::min(wall_seconds_,
                  std::max(total.running_seconds, wall_seconds_ - total.waiting_seconds));
}

}  // namespace ladder::classroom
