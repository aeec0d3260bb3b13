/// @file
/// What the programs of the out-of-core lessons share: their options, and the loop over them.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "common/products/out_of_core.hpp"
#include "common/program/lesson_program.hpp"

namespace ladder::kit {

struct OutOfCoreStep {
  int number = 0;
  Sizes more_sizes{};  ///< After those that every case has.
};

struct OutOfCoreLesson {
  /// The smallest budget that the contract allows for a shape.
  std::function<std::int64_t(Shape)> minimum_budget;

  /// The fewest bytes that the lesson's schedule can upload, given a shape and a budget.
  std::function<double(Shape, std::int64_t)> upload_bytes;
};

/// Every combination of these is a case.
struct OutOfCoreCases {
  std::vector<Shape> shapes;
  std::vector<std::int64_t> budgets;
  std::vector<Memory> memories;
};

/// --size, --budget, --memory, --leave-free and --if-it-fits.
std::vector<Option> out_of_core_options();

/// @throws UsageError if a budget is too small for a shape.
OutOfCoreCases choose_cases(Session& session, const OutOfCoreLesson& lesson);

void measure_cases(Session& session, const OutOfCoreCases& cases,
                   const std::vector<OutOfCoreStep>& steps);

}  // namespace ladder::kit
