/// @file
/// All that most lessons' checks include. docs/teach/writing-a-lesson.md has a whole example.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "common/kit/case.hpp"
#include "common/kit/counts.hpp"
#include "common/kit/habits.hpp"
#include "common/kit/limits.hpp"
#include "common/kit/rules.hpp"
#include "common/kit/step.hpp"
#include "common/report/next_steps.hpp"
#include "common/report/units.hpp"
