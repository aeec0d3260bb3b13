/// @file
/// A lesson's check as a program: doctest's runner, the judge, and the worker.
#pragma once

#include <functional>
#include <vector>

#include "common/kit/judge.hpp"

namespace ladder::kit {

/// What this process was asked to run.
Scope scope();

/// For a lesson whose steps need more than one plain process. Define one as a global.
struct Frame {
  /// `surround` is called before the device is opened, in whichever process runs the steps. It
  /// calls `work`, and returns the exit status.
  explicit Frame(int (*surround)(const char* const* argv, const std::function<int()>& work));
};

/// The plan of every step, from running the test cases without grading any.
std::vector<Plan> gather_plans();

}  // namespace ladder::kit
