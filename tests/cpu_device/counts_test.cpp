// The profile: sectors, wavefronts, operations and the modelled timeline.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "common/report/text.hpp"
#include "tests/cpu_device/checked_program.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::cpu_device {
namespace {

/// What Nsight Compute measured on an H100, for float, double and double2.
struct Measured {
  const char* pattern;
  int (*element)(int lane);
  std::array<int, 3> sectors;
  std::array<int, 3> wavefronts;
};

const Measured measured_on_h100[] = {
    {"t", [](int t) { return t; }, {4, 8, 16}, {1, 2, 4}},
    {"t + 1", [](int t) { return t + 1; }, {5, 9, 17}, {1, 2, 4}},
    {"2t", [](int t) { return 2 * t; }, {8, 16, 32}, {2, 4, 8}},
    {"32t", [](int t) { return 32 * t; }, {32, 32, 32}, {32, 32, 32}},
    {"33t", [](int t) { return 33 * t; }, {32, 32, 32}, {1, 2, 4}},
    {"0", [](int /*t*/) { return 0; }, {1, 1, 1}, {1, 1, 2}},
    {"t / 2", [](int t) { return t / 2; }, {2, 4, 8}, {1, 1, 2}},
    {"t % 16", [](int t) { return t % 16; }, {2, 4, 8}, {1, 2, 4}},
    {"t / 16 x 16", [](int t) { return t / 16 * 16; }, {2, 2, 2}, {1, 2, 2}},
    {"t / 16 x 17", [](int t) { return t / 16 * 17; }, {2, 2, 2}, {1, 1, 2}},
};

int line_with(const std::filesystem::path& source, const std::string& text) {
  const std::string all = read_file(source);
  return 1 + static_cast<int>(std::count(all.begin(), all.begin() + all.find(text), '\n'));
}

/// Of any width, if `access_bytes` is 0.
LineTraffic loads_on(const Profile& profile, int line, int access_bytes = 0) {
  for (const LineTraffic& traffic : profile.lines) {
    const bool fits = access_bytes == 0 || traffic.access_bytes == access_bytes;
    if (traffic.line == line && !traffic.store && fits) return traffic;
  }
  return {};
}

double last_end_seconds(const Profile& profile) {
  double seconds = 0;
  for (const Operation& operation : profile.timeline)
    seconds = std::max(seconds, operation.end_seconds);
  return seconds;
}

TEST_CASE("sectors and wavefronts match an H100 in every measured pattern") {
  const std::filesystem::path source = test_file("counts/one_load.cu");
  const toolchain::Build build = build_file(source);
  for (const Measured& measured : measured_on_h100) {
    std::vector<std::string> elements;
    for (int lane = 0; lane < 32; ++lane)
      elements.push_back(std::to_string(measured.element(lane)));
    const Profile profile = profile_build(build, elements);
    for (int type = 0; type < 3; ++type) {
      const int bytes = 4 << type;
      INFO(std::string(measured.pattern), ", ", bytes, " bytes");
      const LineTraffic global = loads_on(profile, line_with(source, "global[index]"), bytes);
      const LineTraffic shared = loads_on(profile, line_with(source, "shared[index]"), bytes);
      CHECK(global.cost == measured.sectors[type]);
      CHECK(shared.cost == measured.wavefronts[type]);
      CHECK((shared.shared && !global.shared && shared.ideal_cost <= shared.cost));
      CHECK(global.worst_offsets.at(31) == measured.element(31) * bytes);
    }
  }
}

TEST_CASE("lanes that diverge are grouped as a warp would run them") {
  const std::filesystem::path source = test_file("counts/divergence.cu");
  const Profile profile = profile_build(build_file(source));
  int line = 0;
  int checked_lines = 0;
  for (const std::string& text : split_lines(read_file(source))) {
    ++line;
    int requests = 0;
    int sectors = 0;
    if (std::sscanf(text.c_str(), " // requests %d, sectors %d", &requests, &sectors) != 2)
      continue;
    INFO("line ", line + 1);
    CHECK(loads_on(profile, line + 1).requests == requests);
    CHECK(loads_on(profile, line + 1).cost == sectors);
    ++checked_lines;
  }
  CHECK(checked_lines == 6);
}

TEST_CASE("copies overlap with kernels only on several streams") {
  const toolchain::Build build = build_file(test_file("counts/pipeline.cu"));
  const Profile serial = profile_build(build, {"1"});
  const Profile overlapped = profile_build(build, {"4"});
  CHECK(serial.overlap == 0);
  CHECK(overlapped.overlap == 1);
  CHECK(serial.download_overlap == 0);
  CHECK(overlapped.download_overlap == 1);
  // Both directions at once give the H100's link only a quarter more than one does.
  CHECK(last_end_seconds(overlapped) < 0.9 * last_end_seconds(serial));
  REQUIRE(serial.timeline.size() == 12);
  CHECK(serial.timeline[0].engine == Engine::upload);
  CHECK(serial.timeline[1].name == "kernel four_flops");
  CHECK(serial.timeline[2].start_seconds >= serial.timeline[1].end_seconds);
  CHECK(serial.flops == 4 * 4 * 256);
}

}  // namespace
}  // namespace ladder::cpu_device
