#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/views/line_table.hpp"
#include "tools/ladder/views/timeline_view.hpp"
#include "tools/ladder/views/traffic_view.hpp"
#include "tools/ladder/views/warp_picture.hpp"

namespace ladder {
namespace {

using cpu_device::Engine;

std::vector<std::int64_t> strided_lanes(std::int64_t stride_bytes) {
  std::vector<std::int64_t> offsets(32);
  for (int lane = 0; lane < 32; ++lane) offsets[lane] = lane * stride_bytes;
  return offsets;
}

cpu_device::LineTraffic one_request(bool shared, int cost, int ideal_cost, int stride_bytes) {
  cpu_device::LineTraffic traffic;
  traffic.shared = shared;
  traffic.access_bytes = 4;
  traffic.requests = 1;
  traffic.cost = cost;
  traffic.ideal_cost = ideal_cost;
  traffic.worst_offsets = strided_lanes(stride_bytes);
  return traffic;
}

}  // namespace

TEST_CASE("advice is for real waste, and not for a row that starts in mid-sector") {
  CHECK(traffic_advice(
            {one_request(false, 5, 4, 4), one_request(false, 2, 1, 4), one_request(true, 2, 2, 8)})
            .empty());

  const std::vector<Finding> advice =
      traffic_advice({one_request(false, 32, 4, 512), one_request(true, 2, 1, 8)});
  REQUIRE(advice.size() == 2);
  CHECK(advice[0].kind == Kind::uncoalesced);
  CHECK_SAYS(advice[0].message, "512 bytes apart");
  CHECK(advice[1].kind == Kind::bank_conflict);
}

TEST_CASE("loads that use a sector between them get no advice") {
  cpu_device::LineTraffic field = one_request(false, 8, 4, 8);
  field.pieces = 2;
  CHECK(traffic_advice({field}).empty());
  CHECK_SAYS(line_table(as_estimated_lines({field}), {field}), "No waste: 2 loads in a row");

  field.cost = 32;
  CHECK(traffic_advice({field}).size() == 1);
}

TEST_CASE("the pictures show what a warp uses of each sector, and who queues at each bank") {
  CHECK_SAYS(sector_picture(strided_lanes(4), 4), "96  ########  24-31\n");
  CHECK_SAYS(sector_picture(strided_lanes(1024), 8), "1,024  ##......  1\n");
  CHECK_SAYS(sector_picture(strided_lanes(1024), 8), "and 24 more sectors");
  CHECK_SAYS(sector_picture({-1, 36, -1, 36}, 4), "32  .#......  1, 3\n");
  CHECK_SAYS(bank_picture(strided_lanes(128), 4), "0  " + std::string(32, '#') + "  0-31\n");
}

TEST_CASE("a timeline says whether it is an estimate, and how much overlapped") {
  const Timeline blocking{
      "t", false, {{"in", Engine::upload, 0, 0, 1}, {"k", Engine::compute, 0, 1, 2}}, 0, "an H100"};
  CHECK_SAYS(timeline_text(blocking), "estimated for an H100");
  CHECK_SAYS(timeline_text(blocking), "about 1 s");
  CHECK_SAYS(timeline_text(blocking), std::string(36, '0') + std::string(36, '.'));
  CHECK_SAYS(timeline_text(blocking), "No copy ran beside a kernel");

  const Timeline too_short{"t", false, blocking.operations, 0.75};
  CHECK_SAYS(timeline_text(too_short), "let 75% of the copies");
  CHECK_SAYS(timeline_text(too_short), "pageable");

  const Timeline overlapped{
      "t", true, {{"k", Engine::compute, 2, 101, 103}, {"in", Engine::upload, 1, 100, 102}}};
  CHECK_SAYS(timeline_text(overlapped), "measured on the GPU");
  CHECK_SAYS(timeline_text(overlapped), "1.00 s, which is 50%");
}

TEST_CASE("a long timeline shows a piece, so that taking turns does not look like overlap") {
  Timeline turns;
  for (int i = 0; i < 1000; ++i) {
    turns.operations.push_back(
        {"op", i % 2 == 0 ? Engine::upload : Engine::compute, 0, i + 0.0, i + 1.0});
  }
  CHECK_SAYS(timeline_text(turns), "a piece of the run");
  CHECK_SAYS(timeline_text(turns), "0000.....");
}

TEST_CASE("the piece of a long timeline has a download in it, wherever that is") {
  for (const int when : {0, 7, 500, 1000}) {
    Timeline run{"t", false, {{"out", Engine::download, 2, when + 0.0, when + 1.0}}};
    for (int i = 0; i < 1000; ++i)
      run.operations.push_back({"k", Engine::compute, 1, i + 0.0, i + 1.0});
    CHECK_SAYS(timeline_text(run), "22222222");
  }
}

TEST_CASE("a trace has complete events in microseconds") {
  const Json trace = perfetto_trace(
      {{"t", false, {{"add", Engine::compute, 3, 0, 2e-3}, {"in", Engine::upload, 1, -1e-3, 0}}}});
  const std::vector<Json> events = trace["traceEvents"].items();
  CHECK(events.front()["args"]["name"].text() == "t (estimated)");
  CHECK(events.back()["ph"].text() == "X");
  CHECK(events.back()["ts"].number() == doctest::Approx(1000));
  CHECK(events.back()["dur"].number() == doctest::Approx(2000));
}

TEST_CASE("slices that follow each other stay apart in Perfetto's whole nanoseconds") {
  std::mt19937 random(1);
  Timeline run;
  for (double now = 0; run.operations.size() < 300; now = run.operations.back().end_seconds) {
    const double seconds = std::uniform_real_distribution(1e-6, 1e-3)(random);
    run.operations.push_back({"k", Engine::compute, 1, now, now + seconds});
  }
  // Some versions round, and some cut off.
  double latest_end = 0;
  for (const Json& event : perfetto_trace({run})["traceEvents"].items()) {
    if (event["ph"].text() != "X") continue;
    const double start = event["ts"].number() * 1e3;
    CHECK(std::trunc(start) >= latest_end);
    latest_end = std::round(start) + std::round(event["dur"].number() * 1e3);
  }
}

}  // namespace ladder
