/// @file
/// Makes Ctrl-C, a closed terminal and `kill` reach the programs that this process has started.
/// Signals that the process handles or ignores by itself are left alone.
#pragma once

#include <sys/types.h>

#include <atomic>

namespace ladder {

/// While it exists, a signal that ends this process first kills `group`, which the terminal would
/// not reach.
class GroupGuard {
 public:
  explicit GroupGuard(pid_t group);
  GroupGuard(const GroupGuard&) = delete;
  GroupGuard& operator=(const GroupGuard&) = delete;
  ~GroupGuard();

 private:
  std::atomic<pid_t>* slot_ = nullptr;
};

/// While it exists, Ctrl-C is the business of a program that shares the terminal.
class LentInterrupt {
 public:
  LentInterrupt();
  LentInterrupt(const LentInterrupt&) = delete;
  LentInterrupt& operator=(const LentInterrupt&) = delete;
  ~LentInterrupt();

  /// Whether Ctrl-C has been pressed meanwhile.
  static bool happened();
};

}  // namespace ladder
