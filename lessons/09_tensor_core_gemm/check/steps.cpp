// Grades and times lesson 09.

#include "common/kit/kit.hpp"
#include "common/products/gemm.hpp"
#include "tensor_core_gemm.hpp"

namespace ladder::kit {
namespace {

void uses_matrix_instruction(const Case& c) {
  require_technique(
      !c.seen().profile || 2 * c.seen().profile->matrix_flops >= c["m"] * c["n"] * c["k"],
      "The result is right, but the matrix instruction did not compute it.\n"
      "Let each warp multiply fragments with mma(), from common/cuda/mma.hpp.");
}

Step tensor_core_step(int number, const worker::Function& function) {
  return gemm_step(number, function,
                   {.operands = Operands::from_fragments,
                    .sizes = {{"1024", "1001", "2048", "4096", "4097"}, {"64", "33"}}})
      .inspect({64, 64, 64})
      .needs(uses_matrix_instruction);
}

TEST_CASE("step 1: matrix instructions") {
  grade(tensor_core_step(1, gemm_mma).with(timed_squares({2048})));
}

void copies_asynchronously(const Case& c) {
  require_technique(
      !c.seen().profile || c.seen().profile->async_copy_bytes > 0,
      "The result is right, but the tiles are filled by ordinary loads, which the "
      "threads must wait for.\nFill them with asynchronous copies, ahead of their use.");
}

void pipeline(Step& step) {
  step.needs(reuses_shared_tiles)
      .needs(copies_asynchronously)
      .earns(coalesced_loads)
      .earns(few_bank_conflicts);
}

TEST_CASE("step 2: asynchronous copies") {
  grade(tensor_core_step(2, gemm_pipelined).with(pipeline).with(timed_squares({2048})));
}

/// Any choice will do that cuts some small product finer than a large one, by its tile or along k.
/// A GPU may have room for one size of tile alone, so this is asked of the CPU device.
void chooses_its_tile(Case& c) {
  if (is_gpu()) return;
  constexpr int64_t large = 4096;
  // No kernel runs, so one buffer serves for all three matrices.
  const double* matrix = c.untouched<double>(large * large);
  const auto blocks_for = [&](int64_t n) {
    const auto rehearsal = c.rehearse(n, n, n, matrix, matrix, matrix);
    return !rehearsal || rehearsal->launches.empty() ? 0 : tiled_launch(*rehearsal).grid.count();
  };
  const double large_share = ratio(large * large, blocks_for(large));
  bool is_met = large_share == 0;
  for (const int64_t n : {64, 128, 256, 512, 1024}) {
    const int64_t blocks = blocks_for(n);
    is_met |= blocks != 1 && 2 * ratio(n * n, blocks) <= large_share;
  }
  require_technique(
      is_met,
      fmt::format("At n = {} there is a block for every {} elements of C, and small products "
                  "are cut no finer.\nHow many multiprocessors does a small product keep "
                  "busy, and what does a large one gain from a larger tile?",
                  large, format_count(large_share)));
}

TEST_CASE("step 3: tile choice") {
  grade(tensor_core_step(3, gemm_tuned)
            .cases("one tile, with a long sum to share", {{16, 16, 2048}})
            .with(pipeline)
            .needs(chooses_its_tile)
            .with(larger_tiles)
            .with(timed_squares({1001, 2048, 3000})));
}

}  // namespace
}  // namespace ladder::kit
