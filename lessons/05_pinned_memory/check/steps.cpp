// Grades and times lesson 05.

#include <algorithm>

#include "common/device/errors.hpp"
#include "common/kit/kit.hpp"
#include "common/timing/copies.hpp"
#include "pinned_memory.hpp"

namespace ladder::kit {
namespace {

using device::Copy;
using device::Direction;

// ---- Step 1 ----

void require_copy(const Observation& seen, Direction direction, int64_t bytes, HostMemory kind) {
  const char* name = direction == Direction::upload ? "upload" : "download";
  const auto is_whole = [&](const Copy& copy) {
    return copy.direction == direction && copy.bytes == bytes;
  };
  const auto is_as_asked = [&](const Copy& copy) {
    return is_whole(copy) && copy.pinned == (kind == HostMemory::pinned);
  };
  require_technique(std::any_of(seen.copies.begin(), seen.copies.end(), is_whole),
                    fmt::format("No {} of all {} bytes was made, so none was timed.\n"
                                "Check the size and the direction of each copy.",
                                name, bytes));
  require_technique(std::any_of(seen.copies.begin(), seen.copies.end(), is_as_asked),
                    fmt::format("The {} uses {} host memory, which is not the kind that was asked "
                                "for.\nWhich call allocates which kind?",
                                name, kind == HostMemory::pinned ? "pageable" : "pinned"));
}

/// The limits are so wide that only a wrong unit or a missing wait breaks them.
void require_believable(double seconds, int64_t bytes, double whole_call_seconds) {
  // The CPU device's events keep a modelled time, which may be more than really passed.
  const double most = whole_call_seconds + 1e-4 + static_cast<double>(bytes) / 1e9;
  const double least = is_gpu() ? static_cast<double>(bytes) / 2e12 : 0;
  const bool may_be_too_short_to_see = bytes < 1 << 20 && seconds == 0;
  require_result(
      (seconds > least && seconds <= most) || may_be_too_short_to_see,
      fmt::format("A copy of {} is said to take {:.3g} seconds, and the whole call took {}.\n{}",
                  format_bytes(static_cast<double>(bytes)), seconds,
                  format_seconds(whole_call_seconds),
                  seconds > most ? "In which unit does cudaEventElapsedTime answer?"
                                 : "Is the copy between the two marks, and has it finished at the "
                                   "second?"));
}

void copy_both_ways(Case& c) {
  const int64_t bytes = c.bytes("bytes");
  const auto kind = static_cast<HostMemory>(c.choice("memory", {"pageable", "pinned"}));
  require_memory(Space::pinned, static_cast<double>(bytes));
  require_memory(Space::device, static_cast<double>(bytes));
  c.call(bytes, kind);
  require_copy(c.seen(), Direction::upload, bytes, kind);
  require_copy(c.seen(), Direction::download, bytes, kind);
  require_believable(c.result<CopyTimes>().upload_seconds, bytes, c.seen().seconds);
  require_believable(c.result<CopyTimes>().download_seconds, bytes, c.seen().seconds);
}

TEST_CASE("step 1: pageable against pinned") {
  constexpr auto pageable = static_cast<int64_t>(HostMemory::pageable);
  constexpr auto pinned = static_cast<int64_t>(HostMemory::pinned);
  // Its idea is the comparison, so it earns nothing without both kinds.
  grade(Step(1, time_copies, copy_both_ways)
            .by(Means::host)
            .always(frees_all)
            .cases("both kinds of memory", {{1, pageable},
                                            {1, pinned},
                                            {4099, pageable},
                                            {4099, pinned},
                                            {4 << 20, pageable},
                                            {4 << 20, pinned}})
            .large({{128 << 20, pageable}, {128 << 20, pinned}}));
}

// ---- Step 2 ----

/// Refuses a piece so small that there would be no end of them.
void require_few_pieces(int64_t total, int64_t piece, const char* what) {
  constexpr int64_t most_pieces = 1 << 16;
  if (total / piece <= most_pieces) return;
  throw device::Unavailable(
      fmt::format("A {} of {} cuts this case into more than {} pieces: choose at least {}.", what,
                  piece, most_pieces, (total + most_pieces - 1) / most_pieces));
}

void transform(Case& c) {
  const auto [n, chunk_size] = c.sizes("n", "chunk");
  require_feasible(8.0 * static_cast<double>(n));
  require_few_pieces(n, chunk_size, "chunk size");
  const auto in = c.input<float>("in", n, Space::pinned);
  const auto out = c.output<float>("out", n, Space::pinned);
  suggest(
      {Kind::stream_order, "Which event",
       "Only work in the same stream runs in order. Do chunks in different streams share device "
       "memory, or is one chunk's work split between streams?"});
  c.call(n, in, out, chunk_size);
  c.expect(out, [&](int64_t i) { return 2 * in(i) + 1; });

  c.moves(in, out);
  c.rival({.name = "memcpy", .detail = "bare copies, both ways at once", .gives_result = false},
          timing::copies_both_ways, in, out, in.bytes());
  c.explain(fmt::format("{} each way, in {}. The rate counts both directions.",
                        format_bytes(static_cast<double>(in.bytes())),
                        count_of(static_cast<double>(c.seen().launches.size()), "chunk")));
}

void keeps_to_chunks(const Case& c) {
  for (const Copy& copy : c.seen().copies) {
    const int64_t elements = copy.bytes / int64_t{sizeof(float)};
    if (copy.host == nullptr || elements <= c["chunk"]) continue;
    require_technique(false,
                      fmt::format("One copy moves {} elements, but chunk_size is {}.\n"
                                  "A chunk's copies can only overlap another chunk's kernel.",
                                  elements, c["chunk"]));
  }
}

TEST_CASE("step 2: a pipeline of streams") {
  grade(Step(2, transform_pipelined, transform)
            .always(keeps_to_chunks)
            .cases("a few elements", {{1, 1}, {0, 4}, {2, 1}, {3, 2}, {5, 100}})
            .cases("whole chunks", {{37, 1}, {1024, 256}})
            .cases("a short last chunk", {{1031, 100}, {9001, 1025}})
            .inspect({39 * 1031, 1031})
            .needs(overlaps_copies)
            .earns(overlapped_copies)
            .earns(overlapped_downloads)
            // Real copies now last long enough for a missing wait to do harm.
            .large({{4'000'037, 100'003}})
            .probe({100, 25})
            .timed({{1 << 26, 1 << 21}}, {1 << 14, 1 << 11})
            .option({{"--size", "N", "Step 2: elements to transform"}, {{"2^26"}, {"2^14"}}})
            .option({{"--chunk", "N", "Step 2: elements in a chunk"},
                     {{"2^21", "2^16", "2^26"}, {"2^12", "2^14"}}}));
}

// ---- Step 3 ----

void upload(Case& c) {
  const int64_t bytes = c.bytes("bytes");
  const int64_t staging_bytes = c.bytes("staging");
  require_few_pieces(bytes, staging_bytes, "staging size");
  const auto on_device = c.output<char>("device", bytes);
  const auto pageable = c.input<char>("pageable", bytes, Space::pageable);
  const auto staging = c.scratch<char>("staging", staging_bytes, Space::pinned);
  // Watching the ring compares all of it at each upload, which would hide a race in a large case.
  if (staging_bytes <= 1 << 16) c.watching().staging = std::span(staging.data(), staging_bytes);
  c.call(bytes, pageable, on_device, staging, staging_bytes);
  c.expect(on_device, [&](int64_t i) { return pageable(i); });
  c.moves(on_device);
  c.rival({"memcpy", "cudaMemcpy"}, timing::one_copy, on_device, pageable, bytes);
}

void goes_by_way_of_staging(const Case& c) {
  const auto* staging = static_cast<const char*>(c.job().arrays.back()->address());
  int64_t staged_bytes = 0;
  for (const Copy& copy : c.seen().copies) {
    const auto* from = static_cast<const char*>(copy.host);
    const bool is_inside = from >= staging && from < staging + c["staging"];
    if (copy.direction == Direction::upload && is_inside) staged_bytes += copy.bytes;
  }
  require_technique(
      staged_bytes >= c["bytes"],
      fmt::format("The data arrived, but only {} of its {} bytes were uploaded from "
                  "`staging`.\nOnly from pinned memory does a copy run at full speed.",
                  staged_bytes, c["bytes"]));
}

void fills_during_upload(const Case& c) {
  require_technique(c.seen().staged_during_upload,
                    "The data arrived, but the host never fills one part of `staging` while "
                    "the device empties another.\nWait for a part only when you need it again.");
}

TEST_CASE("step 3: a pinned ring") {
  grade(Step(3, upload_staged, upload)
            .by(Means::host)
            .always(goes_by_way_of_staging)
            .cases("one turn of the ring", {{1, 1024}, {0, 1024}, {255, 1024}, {1024, 1024}})
            .cases("several turns", {{1025, 1024}, {5003, 1031}})
            .cases("a roomy ring", {{3001, 100'003}, {600'011, 1 << 20}})
            .inspect({9 << 15, 1 << 15})
            .needs(fills_during_upload)
            .large({{100'000'007, 8 << 20}})
            .timed({{256 << 20, 64 << 20}}, {1 << 18, 1 << 16})
            .option({{"--upload", "BYTES", "Step 3: the size of the upload"}, {{"256M"}, {"256K"}}})
            .option({{"--staging", "BYTES", "Step 3: pinned memory to lend"},
                     {{"64M"}, {"64K"}},
                     1,
                     {.least = 1024}}));
}

}  // namespace
}  // namespace ladder::kit
