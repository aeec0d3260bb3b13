/// @file
/// Times a step and its rivals in the same way, on the same arrays, and verifies all their results.
#pragma once

#include <functional>

#include "common/device/errors.hpp"
#include "common/kit/step.hpp"

namespace ladder::kit {

enum class Effort {
  once,       ///< One call and no baselines, for a profiler.
  step_only,  ///< Repeats, but no baselines.
  with_baselines,
};

struct Settings {
  std::uint64_t seed = 1;
  Effort effort = Effort::with_baselines;
  bool races = is_gpu();    ///< If not, the step is called once and no rival on the device runs.
  timing::Budget budget{};  ///< For the step, and for each rival on the GPU.

  /// If set, is given the label of each case before the step is first called on it.
  std::function<void(const std::string&)> announce{};

  /// If set, is shown the case after the step's first call. It may throw.
  Rule inspect{};
};

/// A rival could not do its job, which is no fault of the step's.
struct BaselineFailed : device::Unavailable {
  using Unavailable::Unavailable;
};

struct Timed {
  Measurement measurement;
  Observation seen;  ///< Of the first call.
};

/// @throws What Case's constructor throws.
Timed time_case(const Plan& plan, const Sizes& sizes, const Settings& settings, Stock& stock);

}  // namespace ladder::kit
