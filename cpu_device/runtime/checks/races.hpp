/// @file
/// Decides which conflicting accesses are faults, and explains them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include "cpu_device/engine/warp.hpp"
#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

class CheckedLaunch;

class Races {
 public:
  explicit Races(CheckedLaunch& launch) : launch_(launch) {}

  struct Conflict {
    Buffer* buffer;
    Race race;
    Stamp later;  ///< Of a lane of the request, which is about to be made.
  };
  void found(const Conflict& conflict, const engine::Warp& warp, const engine::Request& request);

  /// Before each request: learns which changes are made only after a look at the old value.
  void follow_guards(const engine::Warp& warp, const engine::Request& request, unsigned site) {
    if (request.instruction->is_only_compared) return note_look(request, site);
    if (request.effect != engine::Effect::read && !looks_.empty()) note_change(warp, request, site);
  }

 private:
  using Value = engine::LaneBytes::value_type;

  /// What one instruction has done to memory so far.
  struct Changes {
    bool are_guarded = true;     ///< Each lane had compared the old value.
    bool are_repeatable = true;  ///< All store one value, or are atomics such as a minimum.
    std::optional<Value> value;
  };

  /// Where one instruction has repeated another block's writes, with values that vary.
  struct Repeats {
    std::optional<Value> first_value;
    std::set<Address> addresses;
  };

  void note_look(const engine::Request& request, unsigned site) {
    looks_[site] = request.addresses;
  }
  void note_change(const engine::Warp& warp, const engine::Request& request, unsigned site);
  bool is_harmless(Stamp change) const;
  void judge_overwrite(const Conflict& conflict, const engine::Warp& warp,
                       const engine::Request& request);
  void report_race(const Conflict& conflict, const std::string& explanation);
  bool is_look(Stamp stamp) const;
  bool is_within_library(const Conflict& conflict) const;
  Place place_of(Stamp stamp) const;
  std::string explain(const Conflict& conflict) const;

  CheckedLaunch& launch_;
  // All by site.
  std::map<unsigned, engine::PerLane<Address>> looks_;  ///< The latest loads that only compare.
  std::map<unsigned, Changes> changes_;
  std::map<unsigned, Repeats> repeats_;
  std::set<std::pair<unsigned, unsigned>> judged_;
};

}  // namespace ladder::cpu_device
