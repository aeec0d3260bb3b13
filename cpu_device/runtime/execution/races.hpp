/// @file
/// Decides which conflicting accesses are faults, and explains them.
#pragma once

#include <map>
#include <set>
#include <string>

#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

struct Launch;

class Races {
 public:
  explicit Races(Launch& launch) : launch_(launch) {}

  /// The running thread is about to make the access `later`, to `range`.
  void found(Buffer& buffer, Race race, Stamp later, ByteRange range);

  /// Threads may all write the same value, as to a flag. The hook comes before the store, so the
  /// verdict on two writes waits for this call, which is due before any other thread runs.
  void settle() {
    if (overwrite_.buffer != nullptr) judge_overwrite();
  }

 private:
  struct Conflict {
    Buffer* buffer = nullptr;
    Race race;
    Stamp later;
    ByteRange range;
    std::string old_bytes;
  };

  /// Where one instruction has repeated another block's writes, with values that vary.
  struct Repeats {
    std::string first_value;
    std::set<Address> addresses;
  };

  void judge_overwrite();
  void report_race(const Conflict& conflict, const std::string& explanation);
  std::string explain(const Conflict& conflict) const;

  Launch& launch_;
  Conflict overwrite_;
  std::map<int, Repeats> repeats_;  ///< By site number.
};

}  // namespace ladder::cpu_device
