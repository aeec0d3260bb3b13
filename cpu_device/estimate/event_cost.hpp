/// @file
/// What one run of an instruction asks of the GPU, given where its data lay.
#pragma once

#include "cpu_device/estimate/block_time.hpp"

namespace ladder::cpu_device::estimate {

struct EventCost {
  Demands demands{};
  double latency = 0;
};

class EventCosts {
 public:
  explicit EventCosts(const Circumstances& circumstances);

  EventCost of(const BlockTrace& block, const Event& event) const;

  /// What a warp does once, before its first event.
  const Demands& prologue() const { return prologue_; }

 private:
  EventCost of_local(double loaded_words, double stored_words) const;
  void add_shared(const Work& work, const Event& event, const Access& access,
                  EventCost& cost) const;
  void add_global(const Access& access, const BlockTrace& block, EventCost& cost) const;

  const Circumstances& it_;
  Demands prologue_{};
  Demands spills_{};  ///< For each instruction, since PTX does not say where ptxas puts them.
};

}  // namespace ladder::cpu_device::estimate
