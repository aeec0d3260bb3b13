#include "common/timing/repeats.hpp"

#include <doctest/doctest.h>

#include <string>

#include "common/timing/stopwatch.hpp"

namespace ladder::timing {
namespace {

using doctest::Approx;

/// Contenders whose runs move a clock of their own, and write their names in a log.
class Arena {
 public:
  /// `seconds_at` gives a run's length from the time at which it starts.
  Contender contender(char name, const std::function<double(double)>& seconds_at) {
    return [=, this] {
      const double seconds = seconds_at(now_);
      now_ += seconds;
      log_ += name;
      return seconds;
    };
  }

  Contender steady(char name, double seconds) {
    return contender(name, [=](double) { return seconds; });
  }

  std::vector<Timing> time(const std::vector<Contender>& contenders, const Budget& budget = {}) {
    return time_in_turns(contenders, budget, [this] { return now_; });
  }

  const std::string& log() const { return log_; }

 private:
  double now_ = 0;
  std::string log_;
};

std::string runs_of(double seconds, const Budget& budget = {}) {
  Arena arena;
  arena.time({arena.steady('a', seconds)}, budget);
  return arena.log();
}

TEST_CASE("the median and the spread ignore an outlier") {
  const Timing timing = summarize({11, 1000, 9, 10, 10});
  CHECK(timing.seconds == 10);
  CHECK(timing.spread == Approx(0.1));
  CHECK(summarize({1, 3}).seconds == 2);
  CHECK(summarize({7}).spread == 0);
}

TEST_CASE("the longer a run, the fewer there are") {
  CHECK(runs_of(5e-6).size() == Budget{}.max_runs);
  CHECK(runs_of(0.01).size() == 16);
  CHECK(runs_of(0.07) == "aaaaaa");
  CHECK(runs_of(0.5) == "aaa");
  CHECK(runs_of(2) == "aa");
  CHECK(runs_of(5e-6, single_run) == "a");
}

TEST_CASE("a slow first run is not counted, and does not use up the budget") {
  Arena arena;
  const auto loads_library = arena.contender('a', [](double now) { return now == 0 ? 9 : 1e-3; });
  CHECK(arena.time({loads_library}).front().seconds == Approx(1e-3));
  CHECK(arena.log().size() > 90);
}

TEST_CASE("contenders take turns") {
  Arena arena;
  arena.time({arena.steady('a', 0.5), arena.steady('b', 0.5)});
  CHECK(arena.log() == "ababab");
}

TEST_CASE("a device that slows down as it warms favours neither contender") {
  Arena arena;
  const auto drifting = [](double seconds) {
    return [=](double now) { return seconds * (1 + 2 * now); };
  };
  const auto timings =
      arena.time({arena.contender('a', drifting(1e-3)), arena.contender('b', drifting(3e-3))});
  CHECK(timings[1].seconds / timings[0].seconds == Approx(3).epsilon(0.02));
}

TEST_CASE("work that outlasts the stop event is counted, and the host's jitter is not") {
  constexpr double idle = 8e-6;
  CHECK(escaped_seconds(idle + 1e-3, idle, Streams::default_only) == Approx(1e-3).scale(0));
  CHECK(escaped_seconds(idle + 5e-6, idle, Streams::default_only) == 0);
  CHECK(escaped_seconds(idle + 5e-6, idle, Streams::others_too) == Approx(5e-6).scale(0));
  CHECK(escaped_seconds(idle - 1e-6, idle, Streams::others_too) == 0);
}

}  // namespace
}  // namespace ladder::timing
