// Grades and times lesson 04.

#include "common/kit/kit.hpp"
#include "common/products/gemm.hpp"
#include "tiled_gemm.hpp"

namespace ladder::kit {
namespace {

void good_tiles(Step& step) {
  step.needs(reuses_shared_tiles).earns(coalesced_loads).earns(few_bank_conflicts);
}

TEST_CASE("step 1: shared tiles") {
  grade(gemm_step(1, gemm_shared_tiles, {.size_multiple = 32})
            .inspect({32, 64, 64})
            .with(good_tiles)
            .with(timed_squares({1280})));
}

TEST_CASE("step 2: any shape") {
  // In a narrower block, a warp that runs down a column still fills half of each sector.
  grade(gemm_step(2, gemm_any_shape, {.block_sizes = {256, 64, 1024}})
            .inspect({32, 64, 64, 1024})
            .with(good_tiles)
            .with(timed_squares({1024, 1088, 1152, 1280}, {256, 1024})));
}

/// Loads in the source say nothing here, because nvcc keeps a repeated one in a register.
double elements_for_each_thread(const Case& c) {
  return ratio(c["m"] * c["n"], tiled_launch(c.seen()).threads());
}

std::string ask_for_larger_tiles(const Case& c) {
  return fmt::format(
      "Each thread computes {:.1f} elements of C, so each value that it loads is hardly reused.\n"
      "How many loads feed a 4 x 4 tile of sums?",
      elements_for_each_thread(c));
}

void has_register_tiles(const Case& c) {
  require_technique(elements_for_each_thread(c) > 1, ask_for_larger_tiles(c));
}

verify::Fault judge_register_tiles(const Case& c) {
  return advise_unless(elements_for_each_thread(c) >= 4, ask_for_larger_tiles(c));
}

TEST_CASE("step 3: register tiles") {
  grade(gemm_step(3, gemm_register_tiles)
            .with(larger_tiles)
            .inspect({128, 128, 32})
            .with(good_tiles)
            .needs(has_register_tiles)
            .earns({"register tiles", judge_register_tiles})
            .with(timed_squares({1280, 4096})));
}

}  // namespace
}  // namespace ladder::kit
