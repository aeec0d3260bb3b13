/// @file
/// What is said of a value that the engine has marked, once it reaches a result, an address or a
/// branch.
#pragma once

#include <optional>
#include "cpu_device/engine/warp.hpp"
#include "cpu_device/runtime/reporting/places.hpp"

namespace ladder::cpu_device {

class CheckedLaunch;

class ValueFaults {
 public:
  explicit ValueFaults(CheckedLaunch& launch) : launch_(launch) {}

  void judge(const engine::Incident& incident);

  /// A mark does not pass through shared memory, but a NaN that went in is recognised coming out.
  void follow_store(const engine::Warp& warp, const engine::Request& request) {
    if (shared_nan_ && request.shared_slot < 0 && !request.value_rows.empty()) [[unlikely]]
      look_for_nan(warp, request);
  }

 private:
  void judge_unset(const engine::Incident& incident) const;
  void judge_wrapped(const engine::Incident& incident) const;
  void judge_subscript(const engine::Incident& incident) const;
  void judge_absent_lane(const engine::Incident& incident);
  void report_non_finite(const engine::Incident& incident) const;
  void look_for_nan(const engine::Warp& warp, const engine::Request& request);

  CheckedLaunch& launch_;
  std::optional<engine::Incident> shared_nan_;
  bool stored_undefined_value_ = false;
};

}  // namespace ladder::cpu_device
