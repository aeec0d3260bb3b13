#include "common/kit/contest.hpp"

#include <doctest/doctest.h>

#include <string>

#include "common/cuda/errors.hpp"
#include "common/device/blas.hpp"
#include "common/kit/reads.hpp"
#include "common/products/gemm.hpp"

namespace ladder::kit {
namespace {

/// A job whose right result is 1, with a step (s) and a rival (r) that log their runs.
struct Race {
  Race() {
    log.clear();
    step_runs_that_work = 99;
    rival = [](int* result) {
      log += 'r';
      *result = 1;
    };
  }

  static void step(int* result) {
    log += 's';
    if (step_runs_that_work-- > 0) *result = 1;
  }

  static void describe(Case& c) {
    const auto result = c.output<int>("result", c.size("n"), Space::pageable);
    c.call(result);
    c.expect(result, [](int64_t) { return 1; });
    c.rival({"cublas", "strong"}, rival);
  }

  Measurement run() {
    return time_case(Step(1, step, describe).plan(), {1}, settings, stock).measurement;
  }

  static inline std::string log;
  static inline int step_runs_that_work;
  static inline void (*rival)(int*);
  Settings settings = {.races = true, .budget = {.max_runs = 3}};
  Stock stock;
};

TEST_CASE_FIXTURE(Race, "the step and its rival take turns, and the step has the last") {
  const Measurement measurement = run();
  CHECK(log.find("rsr") != std::string::npos);
  CHECK(log.ends_with('s'));
  REQUIRE(measurement.baselines.size() == 1);
  CHECK(measurement.baselines[0].name == "cublas");
}

TEST_CASE_FIXTURE(Race, "a step cannot pass on a result that a rival or an earlier run left") {
  step_runs_that_work = 1;
  CHECK_THROWS_AS(run(), verify::FaultFound);
  CHECK_THROWS_AS(run(), verify::FaultFound);
}

TEST_CASE_FIXTURE(Race, "a rival's failure is the machine's fault and not the step's") {
  SUBCASE("a wrong result") {
    rival = [](int* result) { *result = 2; };
  }
  SUBCASE("a failed call") {
    rival = [](int*) { throw CudaError("call", "cause", "file", 1); };
  }
  CHECK_THROWS_AS(run(), BaselineFailed);
}

TEST_CASE_FIXTURE(Race, "without baselines no rival runs") {
  for (const Effort effort : {Effort::once, Effort::step_only}) {
    settings.effort = effort;
    CHECK(run().baselines.empty());
  }
  CHECK(log.find('r') == std::string::npos);
}

TEST_CASE_FIXTURE(Race, "the caller hears of the case before it runs, and sees it afterwards") {
  settings = {.effort = Effort::once,
              .announce = [](const std::string& label) { log += label + '<'; },
              .inspect = [](Case&) { log += '>'; }};
  run();
  CHECK(log == "n=1<s>");
}

Measurement time_product(const Sizes& sizes) {
  Stock stock;
  return time_case(gemm_step(1, device::gemm).plan(), sizes, {}, stock).measurement;
}

TEST_CASE("a right product is measured with its work and the CPU's baselines") {
  const Measurement product = time_product({3, 5, 7});
  CHECK(product.label == "m=3 n=5 k=7");
  CHECK(product.flops == 2 * 3 * 5 * 7);
  CHECK(product.bytes == 8 * (21 + 35 + 15));
  CHECK(product.end_to_end_seconds > product.kernel_seconds);
  CHECK(product.baselines.size() == 2);
}

TEST_CASE("a case that the machine cannot finish is refused before anything is made") {
  CHECK_THROWS_AS(time_product({4096, 4096, 4096}), device::Unavailable);
}

TEST_CASE("a time that was scaled from a slice says so") {
  for (const double share : {1.0, 0.1}) {
    CpuRivals cpu(Span::kernel);
    cpu.time("plain loop", share, [] {});
    CHECK(cpu.baselines().front().detail == (share < 1 ? "plain loop (scaled)" : "plain loop"));
  }
}

TEST_CASE("sectors are counted as Nsight Compute counts them on an H100") {
  CHECK(sectors_of({"a", 0}, 4) == 1);
  CHECK(sectors_of({"a", 1}, 4) == 4);
  CHECK(sectors_of({"a", 2}, 4) == 8);
  CHECK(sectors_of({"a", 1}, 8) == 8);
  CHECK(sectors_of({"a", 2}, 8) == 16);
  CHECK(sectors_of({"a", 33}, 8) == 32);
}

}  // namespace
}  // namespace ladder::kit
