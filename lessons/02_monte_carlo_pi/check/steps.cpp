// Grades and times lesson 02. There is no one right answer, so the counts are judged as a
// statistician would. A step makes about twenty such tests, and chance fails each twice in a
// billion.
//
// Many programs seed XORWOW with `seed + thread`, whose first draws are slightly correlated from
// thread to thread. So a case has either few threads or many points for each, and lets that pass.

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "common/kit/kit.hpp"
#include "hits.hpp"
#include "monte_carlo_pi.hpp"

std::function<uint64_t()> count_by_library(int64_t samples, uint64_t seed);  // In rivals.cu.

namespace ladder::kit {
namespace {

using device::Direction;
using verify::require;

uint64_t sum_of(const std::vector<uint64_t>& counts) {
  return std::accumulate(counts.begin(), counts.end(), uint64_t{0});
}

void require_drawn_in_kernel(const Observation& seen, int64_t samples) {
  if (!seen.profile) return;
  require_technique(2 * seen.profile->random_words >= samples,
                    fmt::format("The kernels drew {} random numbers from cuRAND, too few for {} "
                                "points.\nDraw every point in the kernel, with a cuRAND generator.",
                                seen.profile->random_words, samples));
}

/// The same seed repeats, and different seeds give counts that are right on average and scatter.
void check_seeds(Case& c, int64_t samples, const std::function<uint64_t(uint64_t)>& count) {
  const uint64_t seed = c.random();
  c.watching().counts = true;
  const uint64_t first = count(seed);
  require_drawn_in_kernel(c.seen(), samples);
  c.watching().counts = false;
  const uint64_t again = count(seed);
  require_result(
      again == first,
      fmt::format("The same seed gave {} hits, and then {}.\nDoes the count start from 0 "
                  "each time, and is the seed the only source of chance?",
                  first, again));

  // With so many threads the CPU device would take a minute over 64 seeds. Twelve are enough to
  // expose a constant, and that device sees repeated draws for itself.
  const bool is_heavy = !is_gpu() && threads_launched(c.seen()) > 1 << 14;
  const int seeds = is_heavy ? 12 : 64;
  std::vector<uint64_t> counts = {first};
  while (std::ssize(counts) < seeds) {
    if (is_heavy) emit(Progress{fmt::format("seed {} of {}", counts.size() + 1, seeds)});
    counts.push_back(count(c.random()));
  }
  if (samples >= 100) require(verify::check_scatter(counts, samples));
  require(verify::check_hits(sum_of(counts), samples * std::ssize(counts)));
}

uint64_t count_by_loop(int64_t samples) {
  std::mt19937_64 generator;
  uint64_t hits = 0;
  for (int64_t i = 0; i < samples; ++i) {
    const uint64_t bits = generator();
    const double x = static_cast<uint32_t>(bits) * 0x1p-32;
    const double y = static_cast<uint32_t>(bits >> 32) * 0x1p-32;
    hits += x * x + y * y < 1 ? 1 : 0;
  }
  return hits;
}

void describe_work(Case& c, int64_t samples) {
  c.work().samples = static_cast<double>(samples);
  c.cpu_rivals([&](CpuRivals& cpu) {
    const int64_t count = std::min<int64_t>(samples, 1 << 20);
    volatile uint64_t hits = 0;  // Or the compiler would drop the loop.
    cpu.time("plain loop", ratio(count, samples), [&] { hits = count_by_loop(count); });
  });
  c.explain_launch();
}

int64_t take_samples(Case& c) {
  const int64_t samples = c.size("samples");
  require_feasible(8.0 * static_cast<double>(samples));
  return samples;
}

const SizeOption samples_option = {{"--samples", "N", "Points to throw"},
                                   {{"1e6", "1e8", "1e10"}, {"1e4", "1e5"}},
                                   1,
                                   {1, 1'000'000'000'000}};

// ---- Step 1 ----

uint64_t count_each(Case& c, int64_t threads, int64_t samples_per_thread, uint64_t seed) {
  const auto hits = c.output<unsigned>("hits", threads);
  c.call(threads, samples_per_thread, seed, hits);
  if (device::is_estimating()) return 0;

  std::vector<uint64_t> counts;
  for (const unsigned count : hits.read()) {
    if (count > samples_per_thread) {
      require_result(!hits.is_unwritten(count),
                     fmt::format("hits[{}] was never written.\nDoes the grid have a thread for it, "
                                 "and does that thread store its count?",
                                 counts.size()));
      require_result(false,
                     fmt::format("hits[{}] is {}, which is more than its {}.\nDoes the "
                                 "count start from 0, and how often does the loop run?",
                                 counts.size(), count,
                                 count_of(static_cast<double>(samples_per_thread), "point")));
    }
    counts.push_back(count);
  }
  if (!c.is_timed() && threads > 1 && samples_per_thread >= 100) {
    require(verify::check_scatter(counts, samples_per_thread));
  }
  require(verify::check_hits(sum_of(counts), threads * samples_per_thread));
  return sum_of(counts);
}

void count_on_threads(Case& c) {
  const auto [threads, each] = c.sizes("threads", "samples_per_thread");
  count_each(c, threads, each, c.random());
}

void count_on_threads_with_many_seeds(Case& c) {
  const int64_t threads = c.size("threads");
  const int64_t each = c.size("samples_per_thread");
  c.reword("samples_per_thread", fmt::format("samples_per_thread={}, many seeds", each));
  check_seeds(c, threads * each, [&](uint64_t seed) { return count_each(c, threads, each, seed); });
}

/// Each thread gets enough to repay a generator's set-up, and the device holds all at once.
void share_among_threads(Case& c) {
  const int64_t samples = take_samples(c);
  const int64_t room = int64_t{gpu().multiprocessors} * gpu().threads_per_multiprocessor;
  const int64_t each = std::min(samples, std::max<int64_t>((samples + room - 1) / room, 100));
  count_each(c, samples / each, each, c.random());
  describe_work(c, samples / each * each);
}

void has_thread_for_each_count(const Case& c) {
  require_drawn_in_kernel(c.seen(), c["threads"] * c["samples_per_thread"]);
  require_technique(threads_launched(c.seen()) >= c["threads"],
                    "The counts are believable, but fewer threads ran than were asked for.\n"
                    "In this step each count has a thread of its own.");
}

TEST_CASE("step 1: a generator for each thread") {
  grade(Step(1, count_per_thread, share_among_threads)
            .cases("a few threads", {{1, 1}, {2, 3}}, count_on_threads)
            .cases("several blocks", {{257, 1}, {1031, 3}, {33, 101}}, count_on_threads)
            .cases("many seeds", {{257, 2}}, count_on_threads_with_many_seeds)
            .inspect({1024, 101}, count_on_threads)
            .needs(has_thread_for_each_count)
            .large({{20'011, 101}}, count_on_threads_with_many_seeds)
            .large({{1'000'003, 1009}}, count_on_threads)
            .timed({{1 << 27}}, {1 << 14})
            .option(samples_option));
}

// ---- Steps 2 and 3 ----

uint64_t count_all(Case& c, int64_t samples, uint64_t seed) {
  c.call(samples, seed);
  if (device::is_estimating()) return 0;
  require(verify::check_hits(c.result<uint64_t>(), samples));
  return c.result<uint64_t>();
}

void count_total(Case& c) {
  const int64_t samples = take_samples(c);
  count_all(c, samples, c.random());
  c.rival({"curand-host", "cuRAND's host API"}, count_by_library);
  describe_work(c, samples);
}

void check_total_seeds(Case& c, int64_t samples) {
  c.reword("samples", fmt::format("samples={}, many seeds", samples));
  check_seeds(c, samples, [&](uint64_t seed) { return count_all(c, samples, seed); });
}

void count_total_with_many_seeds(Case& c) { check_total_seeds(c, take_samples(c)); }

/// The CPU device cannot draw enough points to fill a counter, but it can see the counter come
/// back. One of four bytes is fine only if the step would bring back many for a large job.
void count_with_wide_counter(Case& c) {
  count_total(c);
  if (c.seen().bytes_copied(Direction::download) != 4 || c.seen().used_managed_memory) return;
  uint32_t word = 0;
  for (const device::Copy& copy : c.seen().copies) word |= copy.first_word;
  const bool is_float = std::bit_cast<float>(word) == static_cast<float>(c.result<uint64_t>());

  constexpr int64_t many = 10'000'000'000;
  const auto rehearsal = c.rehearse(many, 1);
  if (!rehearsal) return;
  const int64_t counters = rehearsal->bytes_copied(Direction::download) / 4;
  if (counters * (int64_t{1} << (is_float ? 24 : 32)) > many / 4 * 3) return;
  require_result(!is_float,
                 "The count is right so far, but it is kept in a float. That gets stuck at 2^24, "
                 "about 21 million points, where adding 1 no longer changes it.\n"
                 "What type counts exactly, up to 10^12?");
  throw verify::FaultFound(
      verify::error(Kind::overflow,
                    "The count is right so far, but it is kept in 32 bits, which wrap round at "
                    "about 5 billion points.\nWhat type counts up to 10^12?"));
}

void adds_up_on_device(const Case& c) {
  require_drawn_in_kernel(c.seen(), c["samples"]);
  const int64_t threads = threads_launched(c.seen());
  require_technique(threads >= 32,
                    "The count is believable, but it takes fewer threads than a "
                    "warp has.\nShare the points among a whole grid.");
  const int64_t downloaded_bytes = c.seen().bytes_copied(Direction::download);
  require_technique(downloaded_bytes < threads,
                    fmt::format("The count is believable, but {} come back for the host to add up."
                                "\nAdd the threads' counts on the device.",
                                format_bytes(static_cast<double>(downloaded_bytes))));
}

verify::Fault judge_writes(const Case& c) {
  int64_t stores = 0;  // Atomics count as stores.
  for (const auto& line : global_stores(*c.seen().profile)) {
    stores += line.bytes / std::max(line.access_bytes, 1);
  }
  const int64_t threads = threads_launched(c.seen());
  return advise_unless(
      stores <= threads / 16,
      fmt::format(
          "{} threads make {} writes or atomic additions in global memory, and those to one "
          "address queue up.\nCan a thread count in a register, and a warp or block add its "
          "counts first?",
          threads, stores));
}

void any_total(Step& step) {
  // One point, many times over, shows a number of samples that was rounded either way.
  step.cases("one point", {{1}}, count_total_with_many_seeds)
      .cases("any number of points", {{0}, {2}, {3}, {33}, {257}})
      .cases("a counter for 10^12", {{4099}}, count_with_wide_counter)
      .cases("many seeds", {{521}}, count_total_with_many_seeds)
      .inspect({20'011})
      .needs(adds_up_on_device)
      .earns({"few writes to global memory", judge_writes})
      .large({{30'000'001}})
      .large({{50'000'017}}, count_total_with_many_seeds)
      .large({{10'000'000'019}})
      .timed({{1'000'000'000}}, {10'000})
      // No other case has this size, so a total that is left over from one cannot look right.
      .probe({15'013})
      .option(samples_option);
}

TEST_CASE("step 2: one total") { grade(Step(2, count_hits, count_total).with(any_total)); }

/// A thread may draw a few words too many, which matters little once it has many points.
void draws_fewer_bits(Case& c) {
  if (!c.seen().profile || c.seen().profile->random_words < 2 * c["samples"]) return;
  const int64_t samples = std::clamp<int64_t>(8 * threads_launched(c.seen()), 1 << 16, 1 << 21);
  const double words_each = ratio(c.again({samples}).profile.value().random_words, samples);
  require_technique(
      words_each < 2,
      fmt::format(
          "The count is believable, but each point takes {:.1f} random words, "
          "as in step 2.\nHow finely must a point be placed, and how many bits does that take?",
          words_each));
}

/// A loop that takes several points at a turn does not run until a thread has that many.
void count_several_on_each_thread(Case& c) {
  const int64_t samples = take_samples(c);
  const auto rehearsal = c.rehearse(samples, 1);
  Case::skip_unless(rehearsal && threads_launched(*rehearsal) <= 512, "has few points a thread");
  check_total_seeds(c, samples);
}

TEST_CASE("step 3: fewer random bits") {
  grade(Step(3, count_hits_fast, count_total)
            .with(any_total)
            .needs(draws_fewer_bits)
            .cases("several points for each thread", {{4096}}, count_several_on_each_thread));
}

}  // namespace
}  // namespace ladder::kit
