/// @file
/// What the programs of the out-of-core lessons share: their options, and the loop over them.
#pragma once

#include <map>
#include <vector>

#include "common/products/out_of_core.hpp"
#include "common/program/lesson_program.hpp"

namespace ladder::kit {

/// Every combination of these is a case.
struct OutOfCoreCases {
  std::vector<Shape> shapes;
  std::vector<int64_t> budgets;
  std::vector<Memory> memories;
};

/// --size, --budget, --memory, --leave-free and --if-it-fits.
std::vector<Option> out_of_core_options();

/// `upload_bytes` gives the fewest that the lesson's schedule can upload, given a budget.
/// @throws UsageError if a budget is too small for a shape.
OutOfCoreCases choose_cases(Session& session, const OutOfCoreContract& contract,
                            double (*upload_bytes)(Shape, int64_t));

/// `steps` has each step's number, and its sizes after those that every case has.
void measure_cases(Session& session, const OutOfCoreCases& cases,
                   const std::map<int, Sizes>& steps);

}  // namespace ladder::kit
