/// @file
/// The judge's end of a worker: the process in which checked code runs. Nothing that it says is
/// believed, beyond findings against itself.
#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/report/records.hpp"
#include "common/verify/fault.hpp"

namespace ladder::worker {

/// The worker has ended, or was stopped, before it answered.
class Ended : public verify::FaultFound {
 public:
  Ended(const Finding& finding, bool may_be_the_machine)
      : FaultFound(finding), may_be_the_machine_(may_be_the_machine) {}

  /// It was killed from outside, refused to work, or never started.
  bool may_be_the_machine() const { return may_be_the_machine_; }

 private:
  bool may_be_the_machine_;
};

struct Recipe {
  std::vector<std::string> walls{};    ///< Words that put a command in a sandbox. May be empty.
  std::vector<std::string> command{};  ///< The worker's executable and its arguments.
  double seconds_to_leave = 2;         ///< How long it may take to exit, once dismissed.

  /// Receives the worker's findings, progress and unsupported features.
  std::function<void(const Record&)> listener{};
};

class Process {
 public:
  /// @throws device::Unavailable if there is no temporary folder for its pipes.
  explicit Process(Recipe recipe);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Sends a request, and returns the reply.
  /// @throws Ended
  std::string exchange(const std::string& request);

  /// The judge does not map the tray, since a worker could shorten it.
  /// @throws Garbled if it has.
  void take_from_tray(std::span<char> to) const;
  void put_on_tray(std::string_view bytes) const;

  /// From now on, stops the worker if it is still at work after so long.
  void limit_to(double seconds);

 private:
  int open_pipe(const char* name) const;
  int open_tray() const;
  void start();
  void wait_for(int pipe, short events);
  void hear_records();
  bool has_ended();
  void stop();
  [[noreturn]] void report_end() const;

  Recipe recipe_;
  std::string folder_;
  int requests_;
  int replies_;
  int records_;
  int tray_;
  pid_t id_ = 0;  ///< 0 once it has ended.
  int wait_status_ = 0;
  double deadline_seconds_ = 0;
  bool has_answered_ = false;
  std::string unfinished_record_;
  std::string refusal_;
};

}  // namespace ladder::worker
