/// @file
/// What work asks of each part of a GPU, in one multiprocessor's cycles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace ladder::cpu_device::estimate {

enum Resource {
  // Each of a multiprocessor's four schedulers has these for its own warps.
  issue,
  fp32,
  fp64,
  integer,
  integer_multiply,
  special,
  tensor,
  // All four share these.
  barriers,
  constant,
  // These take turns in the same storage.
  shared,
  shared_atomics,
  l1,
  local,
  // All multiprocessors share these.
  l2,
  memory,
  host_link,
  resource_count
};

constexpr int scheduler_count = 4;

struct Demands : std::array<float, resource_count> {
  void add(const Demands& more, float times) {
    for (int i = 0; i < resource_count; ++i) (*this)[i] += times * more[i];
  }

  /// The cycles that all of this takes when there is always a warp ready to go on.
  /// @param schedulers How many have a warp.
  double cycles(double schedulers = scheduler_count) const {
    const Demands& it = *this;
    // Two busy units do get in each other's way, so the sum is a little more than its largest term.
    double sum = 0;
    const auto include = [&](double part) { sum += part * part * part * part; };
    const double idleness = scheduler_count / schedulers;
    include(idleness * std::max(it[issue], it[fp32]));  // Those two are nearly the same thing.
    for (int i = fp64; i < barriers; ++i) include(idleness * it[i]);
    include(it[shared] + it[shared_atomics] + it[l1] + it[local]);
    for (const Resource other : {barriers, constant, l2, memory, host_link}) include(it[other]);
    return std::sqrt(std::sqrt(sum));
  }
};

/// How long one round takes each of several customers, who each spend `away` by themselves and then
/// need `service` at a counter that they share. One takes the sum, and many keep the counter busy.
/// The chance that it stands idle is Erlang's loss formula.
inline double round_time(int customers, double away, double service) {
  if (service <= 0) return away;
  double idle = 1;
  for (int n = 1; n <= customers; ++n) idle = away * idle / (n * service + away * idle);
  return customers * service / (1 - idle);
}

}  // namespace ladder::cpu_device::estimate
