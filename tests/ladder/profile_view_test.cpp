#include "tools/ladder/views/profile_view.hpp"

#include <doctest/doctest.h>

#include "common/report/text.hpp"
#include "tests/ladder/text_checks.hpp"
#include "tools/ladder/views/launch_words.hpp"
#include "tools/ladder/views/profile_page.hpp"
#include "tools/ladder/views/sampling_caveats.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

cpu_device::LaunchEstimate tiled_launch() {
  cpu_device::LaunchEstimate launch;
  launch.kernel = "tiled";
  launch.blocks = 4096;
  launch.block_threads = 256;
  launch.registers = 206;
  launch.spill_bytes = 48;
  launch.occupancy = 0.25;
  launch.occupancy_limit = "registers";
  launch.waves = 15.5;
  launch.seconds = 5.3172e-3;
  launch.limit = "shared memory";
  launch.reason = "each multiply-add takes two loads";
  launch.next_step = "Use a register.";
  launch.line = 2;
  launch.flops = 1e10;
  launch.memory_bytes = 1e8;
  launch.active_lanes = 32;
  launch.lines = {{"tiled.cu", 2, 0.96, 1000, 32, {{"shared", "load", 1000, 1500, 1500}}}};
  return launch;
}

ProfileSection section_with(const std::vector<cpu_device::LaunchEstimate>& launches) {
  ProfileSection section{.title = "t", .gpu = "an H100", .trial = {.verdict = Verdict::passed}};
  section.profile.launches = launches;
  return section;
}

/// What a run in full counts for a scattered store or atomic on `tiled_launch`'s line.
cpu_device::LineTraffic scattered_write() {
  return {"tiled.cu", 2, "tiled", false, true, 4, 1, 128, 32, 4, {0, 128, 256}};
}

}  // namespace

TEST_CASE("an estimate has two digits") {
  CHECK(format_roughly(5.3172e-3) == "5.3 ms");
  CHECK(format_roughly(463e-6) == "460 µs");
  CHECK(format_roughly(999e-6) == "1 ms");
}

TEST_CASE("a launch shows its estimate, its limit, its resources and its lines") {
  const std::string text = profile_text(section_with({tiled_launch()}));
  CHECK_SAYS(text,
             "Estimate: about 5.3 ms on an H100, limited by shared memory: each multiply-add takes "
             "two loads (line 2)");
  for (const char* words :
       {"Next: Use a register.", "206 registers a thread, 48 bytes of spill stores",
        "Occupancy 25%, limited by registers; 15.5 waves.", "96%", "1.5 passes"}) {
    CHECK_SAYS(text, words);
  }
  CHECK_OMITS(text, "Measured");
  CHECK_OMITS(text, "divergence");
}

TEST_CASE("idle lanes are put down to the block's size, or to divergence") {
  cpu_device::LaunchEstimate launch = tiled_launch();
  launch.block_threads = 48;
  launch.active_lanes = 24;
  CHECK_SAYS(profile_text(section_with({launch})), "leaves 16 lanes of its last warp idle");
  CHECK_OMITS(profile_text(section_with({launch})), "divergence");

  launch.active_lanes = 12;
  launch.lines.push_back({"tiled.cu", 7, 0.04, 2000, 6, {}});
  CHECK_SAYS(profile_text(section_with({launch})), "divergence costs the most at line 7, with 6");
}

TEST_CASE("a launch with no estimate has no time, and gets its table from the run in full") {
  cpu_device::LaunchEstimate launch;
  launch.kernel = "tiled";
  launch.why_not = "its addresses are unknown";
  ProfileSection section = section_with({launch});
  section.profile.lines = {scattered_write()};
  section.profile.timeline = {{"kernel tiled", cpu_device::Engine::compute, 0, 0, 1e-6}};
  const std::string text = profile_text(section);
  CHECK_SAYS(text, "There is no estimate, because its addresses are unknown.");
  CHECK_SAYS(text, "32.0 sectors");
  CHECK_OMITS(text, "about");
  CHECK(section.json()["launches"].items().at(0)["seconds"].is_null());
}

TEST_CASE("an atomic is not shown as a store, and gets no store's advice") {
  cpu_device::LaunchEstimate launch = tiled_launch();
  launch.lines.front().accesses = {{"global", "atomic", 1, 32, 4}, {"constant", "load", 1, 8, 1}};
  ProfileSection section = section_with({launch});
  section.profile.lines = {scattered_write()};
  const std::string text = profile_text(section);
  CHECK_SAYS(text, "global atomic");
  CHECK_SAYS(text, "8.0 addresses");
  for (const char* words : {"global store", "global write", "threadIdx.x"})
    CHECK_OMITS(text, words);
}

TEST_CASE("like launches are shown once, and unlike ones apart") {
  std::vector launches(3, tiled_launch());
  launches[1].seconds = 20e-3;
  const std::string text = profile_text(section_with(launches));
  CHECK_SAYS(text, "tiled: 2 launches, each 4,096 blocks of 256 threads");
  CHECK_SAYS(text, "about 5.3 ms each (11 ms in all)");
  CHECK_SAYS(text, "about 20 ms on");
}

TEST_CASE("thousands of launches make a short profile, which has the dearest") {
  std::vector launches(3000, tiled_launch());
  for (int i = 0; i < 3000; ++i) {
    launches[i].kernel = "kernel" + std::to_string(i % 30);
    launches[i].blocks = i + 1;
    launches[i].seconds = 1e-6 * (i % 30 + 1);
  }
  const std::string text = profile_text(section_with(launches));
  CHECK(split_lines(text).size() < 130);
  CHECK_SAYS(text, "kernel29: 100 launches that differ");
  CHECK_SAYS(text, "1,800 other launches");
}

TEST_CASE("on a GPU, each launch's measurement stands beside its estimate") {
  std::vector launches(2, tiled_launch());
  launches[1].blocks = 1;
  ProfileSection section = section_with(launches);
  section.profile.timeline = {{"tiled", cpu_device::Engine::compute, 0, 0, 4.87e-3},
                              {"cuBLAS", cpu_device::Engine::compute, 0, 1, 2},
                              {"tiled", cpu_device::Engine::compute, 0, 2, 2.5}};
  CHECK(section.json()["launches"].items().at(0)["measured_seconds"].is_null());

  section.timeline_measured = true;
  CHECK_SAYS(profile_text(section), "(line 2)\n  Measured on this GPU: 4.87 ms\n");
  const Json second = section.json()["launches"].items().at(1);
  CHECK(second["measured_seconds"].number() == 0.5);
  CHECK(second["seconds"].number() == launches[1].seconds);
}

TEST_CASE("sampling excuses a program's own failed check, but not a race") {
  const Finding gave_up{Kind::wrong_result, Severity::error, "", 0, "It exited with status 1."};
  const Finding race{Kind::race, Severity::error, "tiled.cu", 2, "A race."};
  const auto verdict_on = [](const Finding& finding, bool was_sampled) {
    ProfileSection section = section_with({tiled_launch()});
    section.profile.launches.front().was_sampled = was_sampled;
    section.trial = {.verdict = Verdict::failed, .findings = {finding}};
    allow_for_sampling(section);
    CHECK(section.caveats.size() == (was_sampled ? 1 : 0));
    return section.trial.verdict;
  };
  CHECK(verdict_on(gave_up, true) == Verdict::passed);
  CHECK(verdict_on(gave_up, false) == Verdict::failed);
  CHECK(verdict_on(race, true) == Verdict::failed);
}

TEST_CASE("the page has the source and both charts, and a program's text stays text") {
  const std::string markup = "<script>alert(1)</script>";
  const ScratchFolder scratch;
  cpu_device::LaunchEstimate launch = tiled_launch();
  launch.kernel = markup;
  launch.lines.front().file = scratch.path() / "<script>.cu";
  write_file(launch.lines.front().file, "// " + markup + "\nsum += a * b;\n");
  ProfileSection section = section_with({launch});
  section.title = markup;
  section.trial.findings = {{Kind::slow, Severity::warning, "", 0, markup}};
  section.profile.timeline = {{markup, cpu_device::Engine::compute, 0, 0, 1}};

  const std::string page = profile_page(markup, {section}, cpu_device::load_gpu_table("h100"));
  for (const char* words : {"<td>96%<td>32<td>2<td><code>sum += a * b;", "Roofline, estimated",
                            "Timeline, estimated", "// &#60;script&#62;"}) {
    CHECK_SAYS(page, words);
  }
  for (const char* words : {"<script", "src=", "href=", "url("}) CHECK_OMITS(page, words);

  write_file(scratch.path() / "page.html", page);
  CHECK(is_profile_page(scratch.path() / "page.html"));
  CHECK_FALSE(is_profile_page(launch.lines.front().file));
}

}  // namespace ladder
