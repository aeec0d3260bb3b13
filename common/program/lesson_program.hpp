/// @file
/// A lesson's program, which `ladder run`, `profile` and `bench` start. It times each step at the
/// cases that its options choose. A lesson that has more to show defines one Program as a global.
#pragma once

#include <fmt/core.h>

#include "common/program/session.hpp"
#include "common/program/values.hpp"
#include "common/report/table.hpp"
#include "common/report/units.hpp"

namespace ladder::kit {

struct Program {
  struct Parts {
    std::vector<Option> options{};  ///< Besides the steps' own, and those that every program has.
    void (*body)(Session&) = nullptr;

    /// If set, surrounds the session, before the device is opened. It returns the exit status.
    int (*frame)(const Choices&, const char* const* argv,
                 const std::function<int()>& run_session) = nullptr;
  };

  explicit Program(Parts parts);
};

/// @return The exit status: 0 if all is well, 1 if a step is wrong or none is started, and 2 if the
///         command line or the machine is at fault.
extern "C" int ladder_program_main(int argc, char** argv);

}  // namespace ladder::kit
