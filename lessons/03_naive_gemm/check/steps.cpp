// Grades and times lesson 03.

#include <algorithm>

#include "common/kit/kit.hpp"
#include "common/products/gemm.hpp"
#include "naive_gemm.hpp"

namespace ladder::kit {
namespace {

/// The threads of the smallest launch, since any other only helps, say by clearing C.
int64_t threads_for(Case& c, int64_t m, int64_t n) {
  int64_t threads = INT64_MAX;
  const Observation seen = c.again({m, n, 4, 32});
  for (const device::Launch& launch : seen.launches) {
    require_technique(
        launch.grid.count() == launch.grid.x && launch.block.count() == launch.block.x,
        "The result is right, but the grid or its blocks are not 1D.\n"
        "In this lesson a thread has one index. Two come in the next.");
    threads = std::min(threads, launch.threads());
  }
  return threads;
}

/// Tells the three steps apart by how their grids grow with C. A fixed grid, over which a thread
/// strides, could be any of them and passes.
void check_spread(Case& c, Spread spread) {
  constexpr int64_t few = 4;
  constexpr int64_t many = 200;
  const int64_t when_small = threads_for(c, few, few);
  const int64_t when_tall = threads_for(c, many, few);
  const int64_t when_wide = threads_for(c, few, many);

  const auto follows_only = [&](int64_t when_long, int64_t when_short) {
    return when_short == when_small || (when_long > when_small && when_short < few * many);
  };
  if (spread == Spread::rows) {
    require_technique(follows_only(when_tall, when_wide),
                      "The result is right, but a wider C gets more threads.\n"
                      "In this step a thread computes a whole row. How many threads is that?");
  } else if (spread == Spread::columns) {
    require_technique(follows_only(when_wide, when_tall),
                      "The result is right, but a taller C gets more threads.\n"
                      "In this step a thread computes a whole column. How many threads is that?");
  } else {
    require_technique((when_tall > when_small) == (when_wide > when_small),
                      "The result is right, but the grid grows with only one side of C.\n"
                      "In this step a thread computes one element. How many threads is that?");
  }
}

void grade_naive(int number, const worker::Function& function, Spread spread) {
  Step step = gemm_step(number, function,
                        {.operands = Operands::from_global_memory,
                         .spread = spread,
                         .block_sizes = {256, 1, 7, 1024, 32},
                         .takes_other_blocks = true});
  step.inspect({32, 32, 32, 32}).needs([=](Case& c) { check_spread(c, spread); });
  // A thread for each row is uncoalesced by design.
  if (spread != Spread::rows) step.inspect({32, 64, 32, 64}).earns(coalesced_loads);
  grade(step.with(timed_squares({1024, 1088, 1152, 1280}, {64, 256})));
}

TEST_CASE("step 1: a thread for each row") { grade_naive(1, gemm_thread_per_row, Spread::rows); }

TEST_CASE("step 2: a thread for each column") {
  grade_naive(2, gemm_thread_per_column, Spread::columns);
}

TEST_CASE("step 3: a thread for each element") {
  grade_naive(3, gemm_thread_per_element, Spread::both);
}

}  // namespace
}  // namespace ladder::kit
