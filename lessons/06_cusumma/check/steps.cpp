// Grades and times lesson 06.

#include "common/kit/kit.hpp"
#include "common/products/out_of_core.hpp"
#include "cusumma.hpp"

namespace ladder::kit {
namespace {

// ---- Step 1 ----

struct Request {
  int64_t m;
  int64_t n;
  int64_t k;
  int64_t budget_words;
  int64_t min_depth;

  bool fits(Partition cut) const {
    return cut.strip_rows * n + cut.panel_depth * (cut.strip_rows + n) <= budget_words;
  }
};

/// The contract, word for word, by trying one partition after another.
Partition search_for_partition(const Request& request) {
  for (int64_t strips = 1; strips <= request.m; ++strips) {
    Partition cut = {(request.m + strips - 1) / strips, request.min_depth};
    if (!request.fits(cut)) continue;
    while (cut.panel_depth < request.k && request.fits({cut.strip_rows, cut.panel_depth + 1})) {
      ++cut.panel_depth;
    }
    return cut;
  }
  return {0, 0};
}

const char* diagnose(const Request& request, Partition expected, Partition actual) {
  if (expected.strip_rows == 0) return "Even a strip of one row leaves too little room.";
  if (actual.strip_rows == 0) return "There is room. Check the case in which it fits exactly.";
  if (actual.strip_rows > request.m) return "A strip cannot have more rows than C.";
  if (actual.panel_depth > request.k) return "A panel cannot be deeper than k.";
  if (actual.panel_depth < request.min_depth) return "The panels must be at least min_depth deep.";
  if (!request.fits(actual)) return "That strip and its two panels exceed the budget.";
  if (actual.strip_rows == expected.strip_rows)
    return "The rest of the budget allows deeper panels.";
  return "What is the fewest strips that leave room, and how many rows has each if they are equal?";
}

void partition(Case& c) {
  const auto [m, n, k, budget_words, min_depth] =
      c.sizes("m", "n", "k", "budget_words", "min_depth");
  c.call(m, n, k, budget_words, min_depth);
  const auto actual = c.result<Partition>();
  const Request request = {m, n, k, budget_words, min_depth};
  const Partition expected = search_for_partition(request);
  require_result(
      actual.strip_rows == expected.strip_rows && actual.panel_depth == expected.panel_depth,
      fmt::format("Expected strip_rows={} panel_depth={}, got strip_rows={} panel_depth={}.\n{}",
                  expected.strip_rows, expected.panel_depth, actual.strip_rows, actual.panel_depth,
                  diagnose(request, expected, actual)));
}

void partition_at_random(Case& c) {
  const int64_t last = c.size("largest");
  const auto up_to = [&](int64_t most) { return 1 + static_cast<int64_t>(c.random() % most); };
  for (int64_t largest = 4; largest <= last; ++largest) {
    const int64_t k = up_to(largest);
    c.again({up_to(largest), up_to(largest), k, up_to(largest * largest), up_to(k)});
  }
}

TEST_CASE("step 1: the partition") {
  grade(Step(1, choose_partition, partition)
            .by(Means::host)
            .cases("small requests", {{1, 1, 1, 3, 1},
                                      {1, 1, 1, 2, 1},
                                      {2, 2, 2, 100, 1},
                                      {4, 3, 5, 19, 1},
                                      {4, 3, 5, 18, 1},
                                      {10, 4, 6, 49, 1},
                                      {7, 5, 9, 17, 2},
                                      {7, 5, 9, 16, 2},
                                      {3, 9, 4, 1, 4}})
            .cases("random requests", {{63}}, partition_at_random)
            .cases("beyond 32 bits", {{100'003, 99'991, 65'537, 5'000'000'029, 512},
                                      {1 << 27, 1 << 27, 1 << 27, int64_t{1} << 42, 256}}));
}

// ---- Steps 2 and 3 ----

/// Three strips of 32 rows leave room for panels 10 deep, and B travels once for each strip.
Step cusumma_step(int number, const worker::Function& function) {
  return out_of_core_step(number, function, {cusumma_minimum_bytes})
      .inspect({96, 64, 160, 3072 * word_bytes, pinned})
      .earns(few_bytes_moved(cusumma_upload_bytes({96, 64, 160}, 3)));
}

TEST_CASE("step 2: one operation at a time") { grade(cusumma_step(2, cusumma_blocking)); }

TEST_CASE("step 3: copies beside the arithmetic") {
  grade(cusumma_step(3, cusumma_overlapped).needs(overlaps_copies).earns(overlapped_copies));
}

}  // namespace
}  // namespace ladder::kit
