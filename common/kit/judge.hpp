/// @file
/// Runs one step's cases and reports them as records. The judge holds the seed, the list of cases
/// and the expected results. The step runs in a worker, which is given inputs and returns outputs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/kit/step.hpp"
#include "common/worker/process.hpp"

namespace ladder::kit {

enum class Scope {
  full,
  small,      ///< Neither large cases nor timed ones.
  sanitized,  ///< The small cases without the probe, whose crash would mislead compute-sanitizer.
  speed,      ///< Only the timed cases: for the reference solution.
};

struct Orders {
  std::uint64_t seed = 1;
  Scope scope = Scope::full;
  Cases hidden_cases{};  ///< One more group, which the lesson's check does not hold.

  /// How to start a worker, and one with no checked code in it. Without them the step runs in this
  /// process, and its first failure is the end.
  std::optional<worker::Recipe> worker{};
  std::optional<worker::Recipe> blank_worker{};
};

/// The first case that fails is reported. The other groups then run unseen, for partial credit.
/// @return Why the step has not passed, or nothing if it has.
std::string judge(const Plan& plan, const Orders& orders);

}  // namespace ladder::kit
