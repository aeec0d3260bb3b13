// The race checker against the definition: two accesses race if they overlap, conflict, and no
// chain of synchronisations leads from one to the other.
#include "cpu_device/runtime/execution/race_shadow.hpp"

#include <doctest/doctest.h>

#include <bitset>
#include <random>

#include "cpu_device/runtime/execution/lanes.hpp"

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
        width_(std::array{0, 1, 8}[seed % 3]) {
    shadow_.reset(modelled_bytes, per_block_);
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
    known_.fill({});
    if (per_block_) made_.clear();
    for (int phase = 0; phase < 2; ++phase) {
      for (int warp = 0; warp < modelled_threads / limits::warp_lanes; ++warp) run_warp(warp);
      order_.barrier();
      Known all;
      for (const Known& known : known_) all |= known;
      known_.fill(all);
    }
  }

  /// In the scheduler's order: each lane runs up to the warp's next synchronisation.
  void run_warp(int warp) {
    for (int turn = 0; turn < 2; ++turn) {
      for (int lane = 0; lane < 4; ++lane) {
        while (random_() % 4 == 0) access(warp * limits::warp_lanes + lane);
      }
      const unsigned lanes = partial_syncs_ ? random_() % 16 : whole_warp_mask;
      order_.sync_lanes(warp, lanes);
      Known joined;
      for_each_lane(lanes, [&](int lane) { joined |= known_[warp * limits::warp_lanes + lane]; });
      for_each_lane(lanes, [&](int lane) { known_[warp * limits::warp_lanes + lane] = joined; });
    }
  }

  void access(int thread) {
    const size_t bytes = width_ > 0 ? width_ : 1 + random_() % 8;
    const size_t offset = random_() % (modelled_bytes / bytes) * bytes;
    const Access access = random_() % 6 == 0 ? Access::write : Access::read;
    bool races = false;
    for (size_t i = 0; i < made_.size(); ++i) {
      const bool overlaps = made_[i].range.start < offset + bytes && offset < made_[i].range.end;
      races |= overlaps && conflict(made_[i].access, access) && !known_[thread][i];
    }
    known_[thread].set(made_.size());
    made_.push_back({{offset, offset + bytes}, access});

    const bool skipped = access == Access::read && shadow_.is_repeated_read(offset, bytes, order_);
    const Race race =
        skipped ? Race()
                : shadow_.access(offset, bytes, Stamp(order_.now(), thread, 1, access), order_);
    model_found_race |= races;
    checker_found_race |= static_cast<bool>(race.earlier);
    checker_invented_race |= race.earlier && !races;
  }

  std::mt19937 random_;
  bool partial_syncs_;
  bool per_block_;
  size_t width_;  ///< Of every access, or 0 if they vary.
  ThreadOrder order_;
  RaceShadow shadow_;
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
  RaceShadow shadow;
  shadow.reset(64, /*per_block=*/false);
  shadow.access(16, 16, Stamp(order.now(), 0, 1, Access::write), order);
  shadow.access(33, 1, Stamp(order.now(), 1, 1, Access::read), order);
  const Footprint footprint = shadow.footprint(1000, order);
  CHECK(footprint[static_cast<int>(Access::write)] == ByteRanges(Rows{1016, 16}));
  CHECK(footprint[static_cast<int>(Access::read)] == ByteRanges(Rows{1033, 1}));
}

}  // namespace
}  // namespace ladder::cpu_device
