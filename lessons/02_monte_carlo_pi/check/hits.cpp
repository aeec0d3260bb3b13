#include "hits.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "common/report/units.hpp"

namespace ladder::verify {
namespace {

constexpr double hit_chance = std::numbers::pi / 4;
constexpr double variance_per_sample = hit_chance * (1 - hit_chance);

/// Both tests measure surprise as a likelihood ratio, which is z² wherever the bell curve holds.
/// Chance exceeds 6² about twice in a billion, and by Chernoff's bound never over 3 times in 10^8.
constexpr double most_surprise = 6 * 6;

double surprise_of(double hits, double samples) {
  const auto side = [](double seen, double expected) {
    return seen == 0 ? 0 : seen * std::log1p((seen - expected) / expected);
  };
  return 2 * (side(hits, samples * hit_chance) + side(samples - hits, samples * (1 - hit_chance)));
}

bool is_believable(double hits, double samples) {
  return hits <= samples && (samples == 0 || surprise_of(hits, samples) < most_surprise);
}

std::string diagnose(double hits, double samples) {
  constexpr double float_limit = 0x1p24;
  constexpr double unsigned_limit = 0x1p32;
  const double expected = samples * hit_chance;
  const double wraps = std::round((expected - hits) / unsigned_limit);
  if (hits == float_limit) {
    return "The count is stuck at 2^24, where adding 1 to a float no longer changes it.\n"
           "What type counts exactly, however far?";
  }
  if (wraps != 0 && is_believable(hits + wraps * unsigned_limit, samples)) {
    return "The count has wrapped round at 2^32.\nIs every counter and sum wide enough for it?";
  }
  if (samples >= unsigned_limit && is_believable(hits, std::fmod(samples, unsigned_limit))) {
    return "That fits the number of samples cut to 32 bits.\nDoes it pass through an int?";
  }
  constexpr double beyond_any_count = 1e15;
  if (hits > beyond_any_count) {
    return "That looks like memory that was never set.\n"
           "Does every count start from 0, and is the array of the block's sums `__shared__`?";
  }
  if (hits > samples) {
    return "That is more hits than points.\n"
           "Does the count start from 0, and are exactly that many points drawn, not a round "
           "number?";
  }
  if (hits == 0) {
    return "No point hit.\n"
           "Is every point drawn, even if there are fewer than threads, and does the count reach "
           "the result?";
  }
  if (hits == samples) return "Every point hit.\nAre x and y both spread over 0 to 1?";
  if (is_believable(samples - hits, samples)) return "That is the number of misses.";
  return hits < expected
             ? "Too few. Are points left out, or counts lost when two threads add at once? Do "
               "threads repeat each other's points?"
             : "Too many. Are extra points drawn or counted twice? Do threads repeat each other's "
               "points?";
}

}  // namespace

Fault check_hits(std::uint64_t hits, std::int64_t samples) {
  const auto hit_count = static_cast<double>(hits);
  const auto sample_count = static_cast<double>(samples);
  if (is_believable(hit_count, sample_count)) return std::nullopt;
  return error(Kind::wrong_result,
               fmt::format("{} among {}: expected {}, give or take {}.\n{}",
                           count_of(hit_count, "hit"), count_of(sample_count, "point"),
                           format_count(std::round(sample_count * hit_chance)),
                           format_count(std::ceil(std::sqrt(sample_count * variance_per_sample))),
                           diagnose(hit_count, sample_count)));
}

Fault check_scatter(std::span<const std::uint64_t> counts, std::int64_t samples) {
  const auto size = static_cast<double>(counts.size());
  double total = 0;
  for (const std::uint64_t count : counts) total += static_cast<double>(count);
  double squares = 0;
  for (const std::uint64_t count : counts) {
    squares += std::pow(static_cast<double>(count) - total / size, 2);
  }
  const double variance = squares / (size - 1);
  const double expected_variance = static_cast<double>(samples) * variance_per_sample;
  const double ratio = variance / expected_variance;
  if (ratio > 0 && (size - 1) * (ratio - 1 - std::log(ratio)) < most_surprise) return std::nullopt;

  const std::string figures = fmt::format(
      "{} counts of {} each, which should be independent, scatter by {}; chance gives {}.\n",
      counts.size(), count_of(static_cast<double>(samples), "point"),
      format_number(std::sqrt(variance)), format_number(std::sqrt(expected_variance)));
  if (ratio < 1) {
    return error(Kind::wrong_result,
                 figures +
                     "They are too alike to be random. Do the points depend on the seed, and "
                     "on the thread?");
  }
  return error(Kind::duplicate_random,
               figures + fmt::format("It is as if each point were used {:.0f} times. Does every "
                                     "thread of every block have a sequence of its own?",
                                     ratio));
}

}  // namespace ladder::verify
