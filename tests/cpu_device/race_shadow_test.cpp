// The race checker against the definition: two accesses race if they overlap, conflict, and no
// chain of synchronisations leads from one to the other.
#include "cpu_device/runtime/checks/access_record.hpp"

#include <doctest/doctest.h>

#include <bitset>
#include <random>

#include "cpu_device/lanes.hpp"

namespace ladder::cpu_device {
namespace {

constexpr int modelled_threads = 64;
constexpr size_t modelled_bytes = 96;

/// Feeds one random launch to the checker, and to a model that remembers every access.
class RandomLaunch {
 public:
  RandomLaunch(unsigned seed, bool partial_syncs)
      : random_(seed),
        partial_syncs_(partial_syncs),
        per_block_(seed % 2 == 0),
        width_(std::array{0, 1, 8}[seed % 3]),
        record_(modelled_bytes, per_block_) {
    for (int block = 0; block < 2; ++block) run_block();
  }

  bool model_found_race = false;
  bool checker_found_race = false;
  bool checker_invented_race = false;

 private:
  struct Made {
    ByteRange range;
    Access access;
  };
  using Known = std::bitset<256>;  ///< The accesses that precede a thread's next one.

  void run_block() {
    order_.start_block();
    record_.change_block();
    known_.fill({});
    if (per_block_) made_.clear();
    for (int phase = 0; phase < 2; ++phase) {
      for (int warp = 0; warp < modelled_threads / limits::warp_lanes; ++warp) run_warp(warp);
      order_.barrier();
      if (per_block_) record_.pass_barrier();
      Known all;
      for (const Known& known : known_) all |= known;
      known_.fill(all);
    }
  }

  /// In the engine's order: a warp runs up to its next barrier, and its lanes go in step.
  void run_warp(int warp) {
    for (int turn = 0; turn < 2; ++turn) {
      while (random_() % 3 == 0)
        access(warp * limits::warp_lanes + static_cast<int>(random_() % 3));
      const unsigned lanes = partial_syncs_ ? random_() % 16 : whole_warp_mask;
      order_.sync_lanes(warp, lanes);
      Known joined;
      for_each_lane(lanes, [&](int lane) { joined |= known_[warp * limits::warp_lanes + lane]; });
      for_each_lane(lanes, [&](int lane) { known_[warp * limits::warp_lanes + lane] = joined; });
    }
  }

  void access(int first_thread) {
    const size_t bytes = width_ > 0 ? width_ : 1 + random_() % 8;
    const Access access = random_() % 4 == 0 ? Access::write : Access::read;
    const Run run{Stamp(order_.now(), first_thread, 1, access),
                  random_() % (modelled_bytes / bytes - 1) * bytes, bytes, 1 + random_() % 2,
                  random_() % 2};
    bool races = false;
    for (size_t lane = 0; lane < run.lanes; ++lane) {
      const size_t offset = run.offset + (run.is_spread ? lane * bytes : 0);
      Known& known = known_[first_thread + lane];
      for (size_t i = 0; i < made_.size(); ++i) {
        const bool overlaps = made_[i].range.start < offset + bytes && offset < made_[i].range.end;
        races |= overlaps && conflict(made_[i].access, access) && !known[i];
      }
      known.set(made_.size());
      made_.push_back({{offset, offset + bytes}, access});
    }

    bool is_found = false;
    record_.add(run, order_, [&](Race /*race*/, Stamp /*stamp*/) { is_found = true; });
    model_found_race |= races;
    checker_found_race |= is_found;
    checker_invented_race |= is_found && !races;
  }

  std::mt19937 random_;
  bool partial_syncs_;
  bool per_block_;
  size_t width_;  ///< Of every access, or 0 if they vary.
  ThreadOrder order_;
  AccessRecord record_;
  std::vector<Made> made_;
  std::array<Known, modelled_threads> known_;
};

TEST_CASE("with barriers and whole-warp synchronisation, exactly the racy launches are found") {
  int racy = 0;
  constexpr int trials = 2000;
  for (unsigned seed = 0; seed < trials; ++seed) {
    const RandomLaunch launch(seed, /*partial_syncs=*/false);
    INFO("seed ", seed);
    REQUIRE(!launch.checker_invented_race);
    REQUIRE(launch.checker_found_race == launch.model_found_race);
    racy += launch.model_found_race ? 1 : 0;
  }
  CHECK((racy > trials / 10 && racy < trials * 9 / 10));
}

TEST_CASE("when parts of a warp synchronise, no race is invented and hardly any is missed") {
  int missed = 0;
  constexpr int trials = 2000;
  for (unsigned seed = 0; seed < trials; ++seed) {
    const RandomLaunch launch(seed, /*partial_syncs=*/true);
    INFO("seed ", seed);
    REQUIRE(!launch.checker_invented_race);
    missed += launch.model_found_race && !launch.checker_found_race ? 1 : 0;
  }
  CHECK(missed <= trials / 100);
}

TEST_CASE("bytes keep their writer and their reader, in however many ways they are paired") {
  for (const int sites : {1, 100}) {
    constexpr int bytes = 20000;
    ThreadOrder order;
    order.start_block();
    RaceShadow shadow;
    shadow.reset(bytes, /*per_block=*/false);
    const auto writer = [&](int at) { return Stamp(1, at % 1021, at % sites, Access::write); };
    const auto reader = [&](int at) { return Stamp(2, at * 7 % 1024, 1, Access::read); };
    for (int at = 0; at < bytes; ++at) shadow.access(at, 1, writer(at), order);
    order.barrier();
    for (int at = 0; at < bytes; ++at) REQUIRE(!shadow.access(at, 1, reader(at), order).earlier);

    order.start_block();
    const auto rival_of = [&](int at, Access access) {
      return shadow.access(at, 1, Stamp(order.now(), 0, 1, access), order).earlier.with_next(false);
    };
    for (int at = 0; at < bytes; ++at) {
      REQUIRE(rival_of(at, Access::read) == writer(at));
      REQUIRE(rival_of(at, Access::write) == reader(at));
    }
  }
}

TEST_CASE("a tick tells its block, however unevenly blocks synchronise") {
  std::mt19937 random(1);
  ThreadOrder order;
  std::vector<Stamp> last_accesses;
  for (int block = 0; block < 200; ++block) {
    order.start_block();
    while (random() % 4 == 0) order.barrier();
    last_accesses.emplace_back(order.now(), 0, 1, Access::read);
  }
  for (int block = 0; block < 200; ++block) CHECK(order.block_of(last_accesses[block]) == block);
}

TEST_CASE("a set of very many small ranges is still exact") {
  const ByteRanges even(Rows{1000, 1, 20000, 2});
  const ByteRanges odd(Rows{1001, 1, 20000, 2});
  CHECK(even.bytes() == 20000);
  CHECK(!even.first_overlap(odd));
  CHECK(even.first_overlap(ByteRanges(Rows{30001, 4})) == 30002);
  CHECK(ByteRanges(Rows{40998, 4}).first_overlap(odd) == 40999);
}

TEST_CASE("a footprint holds exactly the bytes that were touched") {
  ThreadOrder order;
  order.start_block();
  AccessRecord record(size_t{1} << 30, /*per_block=*/false);
  const auto no_race = [](Race /*race*/, Stamp /*stamp*/) { FAIL("a race"); };
  for (int launch = 0; launch < 2; ++launch) {
    record.add({Stamp(order.now(), 0, 1, Access::write), 4090U + launch, 4, 4, true}, order,
               no_race);
    record.add({Stamp(order.now(), 1, 1, Access::read), 1 << 29, 1, 8, false}, order, no_race);
    const Footprint footprint = record.take_footprint(1000);
    CHECK(footprint[static_cast<int>(Access::write)] == ByteRanges(Rows{5090U + launch, 16}));
    CHECK(footprint[static_cast<int>(Access::read)] == ByteRanges(Rows{1000 + (1 << 29), 1}));
  }
}

}  // namespace
}  // namespace ladder::cpu_device
