#include "lessons/02_monte_carlo_pi/check/hits.hpp"

#include <numbers>
#include <random>
#include <vector>

#include "tests/common/messages.hpp"

namespace ladder::verify {
namespace {

constexpr double hit_chance = std::numbers::pi / 4;

std::uint64_t expected_hits(std::int64_t samples) {
  return static_cast<std::uint64_t>(static_cast<double>(samples) * hit_chance);
}

/// 64 counts, in which each point is used `copies` times.
std::vector<std::uint64_t> draw_counts(std::mt19937_64& random, std::int64_t samples, int copies) {
  std::binomial_distribution<std::int64_t> hits(samples / copies, hit_chance);
  std::vector<std::uint64_t> counts(64);
  for (std::uint64_t& count : counts) count = copies * hits(random);
  return counts;
}

TEST_CASE("honest counts pass at every size") {
  std::mt19937_64 random(1);
  for (const std::int64_t samples : {0LL, 1LL, 2LL, 33LL, 1000LL, 1'000'000'000'000LL}) {
    std::binomial_distribution<std::int64_t> hits(samples, hit_chance);
    for (int trial = 0; trial < 500; ++trial) check_passes(check_hits(hits(random), samples));
  }
}

TEST_CASE("the limit is six standard deviations") {
  constexpr std::int64_t samples = 100'000'000;
  constexpr std::uint64_t deviation = 4105;  // 1.642 / 4 × √samples
  check_passes(check_hits(expected_hits(samples) + deviation * 59 / 10, samples));
  check_passes(check_hits(expected_hits(samples) - deviation * 59 / 10, samples));
  check_says(check_hits(expected_hits(samples) + deviation * 61 / 10, samples), "Too many");
  check_says(check_hits(expected_hits(samples) - deviation * 61 / 10, samples), "Too few");
}

TEST_CASE("wrong counts of a known shape are named") {
  constexpr std::int64_t many = 10'000'000'000;
  check_says(check_hits(1 << 24, 30'000'000), "stuck at 2^24");
  check_says(check_hits(expected_hits(many) % (1ULL << 32), many), "wrapped round at 2^32");
  check_says(check_hits(expected_hits(many % (1LL << 32)), many), "cut to 32 bits");
  check_says(check_hits(201, 1), "more hits than points");
  check_says(check_hits(1, 0), "more hits than points");
  check_says(check_hits(0, 12), "No point hit");
  check_says(check_hits(1000, 1000), "Every point hit");
  check_says(check_hits(215, 1000), "misses");
}

TEST_CASE("independent counts scatter as they should") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    check_passes(check_scatter(draw_counts(random, 100 + trial, 1), 100 + trial));
  }
}

TEST_CASE("a constant and repeated points both fail the scatter") {
  check_says(check_scatter(std::vector<std::uint64_t>(64, 785), 1000), "too alike");
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 50; ++trial) {
    check_says(check_scatter(draw_counts(random, 8000, 8), 8000), "sequence of its own");
  }
}

}  // namespace
}  // namespace ladder::verify
