#include <doctest/doctest.h>

#include "common/timing/ceilings.hpp"
#include "common/timing/launches.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tests/programs/h100.hpp"

namespace ladder::timing {
namespace {

device::Launch launch_of(int blocks, int threads, int resident, int registers = 32,
                         int shared_bytes = 0) {
  return {{blocks}, {threads}, registers, shared_bytes, resident};
}

double teraflops(const device::Properties& gpu, Unit unit) {
  return peak_flops_per_second(gpu, unit) / 1e12;
}

TEST_CASE("the peaks are those of the data sheets") {
  CHECK(teraflops(h100(), Unit::fp32) == doctest::Approx(66.9).epsilon(0.005));
  CHECK(teraflops(h100(), Unit::fp64) == doctest::Approx(33.5).epsilon(0.005));
  CHECK(teraflops(h100(), Unit::fp64_tensor) == doctest::Approx(66.9).epsilon(0.005));
  const device::Properties a100{
      .name = "A100", .compute_capability = 80, .multiprocessors = 108, .clock_hertz = 1.41e9};
  CHECK(teraflops(a100, Unit::fp64) == doctest::Approx(9.7).epsilon(0.005));
  CHECK(teraflops(a100, Unit::fp64_tensor) == doctest::Approx(19.5).epsilon(0.005));
  CHECK(derive_peak(h100(), Unit::fp64) == "132 SMs × 64 lanes × 2 × 1.98 GHz = 33.5 TFLOP/s");
}

TEST_CASE("nothing is claimed of a GPU that is not known") {
  device::Properties future = h100();
  future.compute_capability = 990;
  CHECK(peak_flops_per_second(future, Unit::fp32) == 0);
  CHECK(explain_roofline(future, Unit::fp32, 1e12, 1e9, 1).empty());
}

TEST_CASE("a job is measured against the ceiling that binds it") {
  CHECK_SAYS(explain_roofline(h100(), Unit::fp64, 16.73e12, 1e9, 1), "50% of peak FP64 rate");
  CHECK_SAYS(explain_roofline(h100(), Unit::fp32, 1.5e12, 3.017e12, 1), "90% of peak bandwidth");
  CHECK_SAYS(explain_roofline(h100(), Unit::fp64, 1e10, 1e6, 1), "Under 0.1%");
}

TEST_CASE("a small grid leaves multiprocessors idle") {
  const device::Launch launch = launch_of(4, 256, 8);
  CHECK(fill_of(h100(), launch).occupancy == 0.125);
  CHECK_SAYS(explain_launch(h100(), launch), "128 of 132 SMs idle");
  CHECK_SAYS(explain_launch(h100(), launch), "limited by the grid");
}

TEST_CASE("a last wave is mentioned where it wastes much of the run") {
  CHECK_SAYS(explain_launch(h100(), launch_of(330, 1024, 2)), "1.25 waves");
  CHECK_SAYS(explain_launch(h100(), launch_of(330, 1024, 2)), "the last 25% full");
  CHECK_OMITS(explain_launch(h100(), launch_of(26466, 1024, 2)), "the last");
  CHECK_OMITS(explain_launch(h100(), launch_of(528, 1024, 2)), "the last");
}

TEST_CASE("occupancy is put down to what runs out") {
  CHECK(fill_of(h100(), launch_of(9999, 256, 8)).limit == "threads");
  CHECK(fill_of(h100(), launch_of(9999, 32, 32)).limit == "block slots");
  CHECK(fill_of(h100(), launch_of(9999, 256, 2, 128, 16 << 10)).limit == "registers");
  CHECK(fill_of(h100(), launch_of(9999, 256, 2, 40, 100 << 10)).limit == "shared memory");
  CHECK(fill_of(h100(), launch_of(9999, 33, 32)).occupancy == 1);  // A block takes whole warps.
}

TEST_CASE("the launch that is explained is the largest") {
  device::Activity activity;
  CHECK(main_launch(activity) == nullptr);
  activity.launches = {launch_of(1, 1024, 2), launch_of(100, 64, 32), launch_of(2, 32, 32)};
  CHECK(main_launch(activity) == &activity.launches[1]);
}

}  // namespace
}  // namespace ladder::timing
