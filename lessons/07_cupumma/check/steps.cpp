// Grades and times lesson 07.

#include <algorithm>
#include <cmath>

#include "common/kit/kit.hpp"
#include "common/products/out_of_core.hpp"
#include "cupumma.hpp"

namespace ladder::kit {
namespace {

// ---- Steps 1 and 3 ----

int64_t least_budget(int64_t /*n*/) { return cupumma_minimum_bytes; }

// A full-width strip of this shape fits, but with 8 rows at most. A square block could have 64.
constexpr Shape wide = {128, 512, 48};
constexpr int64_t wide_budget = 4096 * word_bytes;

void cuts_both_ways(const Case& c) {
  for (const device::Product& product : c.seen().products) {
    require_technique(std::max(product.m, product.n) < wide.n,
                      "The result is right, but C is cut into full-width strips, as in CUSUMMA.\n"
                      "Here only a few rows of that width fit. Cut C in both directions.");
  }
}

/// Panels take room too, so no schedule quite reaches the bound.
void square_blocks(Step& step) {
  step.needs(cuts_both_ways).earns(few_bytes_moved(1.25 * least_upload_bytes(wide, wide_budget)));
}

TEST_CASE("step 1: blocks instead of strips") {
  grade(out_of_core_step(1, multiply_by_blocks, {least_budget})
            .inspect({wide.m, wide.n, wide.k, wide_budget, pinned})
            .with(square_blocks));
}

void copies_only_pinned_memory(const Case& c) {
  for (const device::Copy& copy : c.seen().copies) {
    require_technique(copy.host == nullptr || copy.pinned,
                      "The result is right, but a pageable operand is copied directly, which is "
                      "slow and overlaps nothing.\nSend it by way of `staging`.");
  }
}

worker::Argument lend(double* staging, int64_t words) {
  return worker::argument_of(Staging{staging, words});
}

TEST_CASE("step 3: the rolled schedule") {
  constexpr int64_t cramped = 64 * word_bytes;
  constexpr int64_t roomy = 8209 * word_bytes;
  grade(out_of_core_step(3, cupumma, {least_budget, lend})
            // With k = 1, strips finish faster than so little staging memory can carry them home.
            .cases("little staging memory", {{23, 29, 19, 509 * word_bytes, pageable, cramped},
                                             {200, 16, 1, 509 * word_bytes, pageable_c, cramped}})
            // That invites another schedule, which must be right too.
            .cases("room for all of B and C", {{701, 5, 401, 1 << 21, pageable_a_and_c, roomy}})
            .inspect({23, 29, 19, 509 * word_bytes, pageable, roomy})
            .needs(copies_only_pinned_memory)
            .inspect({wide.m, wide.n, wide.k, wide_budget, pinned, roomy})
            .needs(overlaps_copies)
            .with(square_blocks)
            .earns(overlapped_copies)
            .earns(overlapped_downloads));
}

// ---- Step 2 ----

/// The last row has no padding after it, so that copying any shows.
void copy_rows(Case& c, int64_t rows, int64_t cols, int64_t from_stride, int64_t to_stride) {
  const auto from = c.input<double>("from", (rows - 1) * from_stride + cols, Space::pageable);
  const auto to = c.output<double>("to", (rows - 1) * to_stride + cols, Space::pageable);
  c.call(rows, cols, from, from_stride, to, to_stride);

  const std::vector<double> words = to_stride > cols ? to.read() : std::vector<double>();
  for (int64_t i = 0; i < std::ssize(words); ++i) {
    if (i % to_stride < cols || to.is_unwritten(words[i])) continue;
    require_result(false, fmt::format("to[{}] was written, but it lies between two rows.\n"
                                      "How long is a row, and how far is it to the next?",
                                      i));
  }
  c.expect(to, [&](int64_t i) {
    const int64_t col = i % to_stride;
    return col < cols ? Near(from(i / to_stride * from_stride + col)) : Near(0, INFINITY);
  });
  c.moves(to);
}

void copy_with_strides(Case& c) {
  const auto [rows, cols, from_stride, to_stride] =
      c.sizes("rows", "cols", "from_stride", "to_stride");
  copy_rows(c, rows, cols, from_stride, to_stride);
}

/// Packs a block out of a matrix twice as wide.
void pack_block(Case& c) {
  const int64_t rows = c.size("rows");
  const int64_t cols = c.size("cols");
  copy_rows(c, rows, cols, 2 * cols, cols);
  c.cpu_rivals([&](CpuRivals& cpu) {
    const std::vector<double> from(2 * rows * cols, 1);
    std::vector<double> to(rows * cols);
    cpu.time("plain loop", 1, [&] {
      for (int64_t row = 0; row < rows; ++row)
        std::copy_n(&from[2 * row * cols], cols, &to[row * cols]);
    });
  });
}

TEST_CASE("step 2: packing") {
  grade(Step(2, copy_block, pack_block)
            .by(Means::host)
            .cases("small blocks",
                   {{1, 1, 1, 1}, {2, 2, 3, 2}, {2, 2, 2, 3}, {3, 5, 7, 11}, {31, 33, 33, 33}},
                   copy_with_strides)
            .cases("large blocks",
                   {{10'007, 3, 5, 4}, {2, 70'001, 70'009, 70'003}, {523, 521, 541, 521}},
                   copy_with_strides)
            .timed({{4096, 4096}}, {256, 256})
            .option({{"--pack", "N|ROWSxCOLS", "The block that step 2 packs"},
                     {{"4096"}, {"128"}},
                     2,
                     {1, 1 << 27}}));
}

}  // namespace
}  // namespace ladder::kit
