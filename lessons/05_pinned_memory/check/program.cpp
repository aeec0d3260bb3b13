// Lesson 05's program also shows the host link's bandwidth by size, and what pinning costs.

#include <cmath>
#include <cstring>

#include "common/program/lesson_program.hpp"
#include "common/report/measurement_table.hpp"
#include "common/timing/copies.hpp"
#include "common/timing/stopwatch.hpp"
#include "pinned_memory.hpp"

namespace ladder::kit {
namespace {

/// What step 1 reports for one kind of memory, beside our own copies.
struct LinkMeasurements {
  Measurement upload;
  Measurement download;
  double allocation_seconds = 0;  ///< To get that much host memory. 0 without baselines.
};

Measurement one_way(const Measurement& call, bool is_upload, const std::vector<double>& samples) {
  const timing::Timing timing = timing::summarize(samples);
  const char* direction = is_upload ? "upload" : "download";
  Measurement copy;
  copy.label = call.label + ' ' + direction;
  copy.parameters = call.parameters;
  copy.parameters.push_back({"direction", is_upload ? 0.0 : 1.0, direction, /*is_choice=*/true});
  copy.end_to_end_seconds = timing.seconds;
  copy.spread = timing.spread;
  copy.bytes = call.parameters.front().value;
  return copy;
}

void add_baselines(LinkMeasurements& link, int64_t bytes, Space space) {
  const auto on_device = device::allocate_bytes(Space::device, bytes);
  device::Memory<void> on_host;
  link.allocation_seconds = timing::host_seconds([&] {
    on_host = device::allocate_bytes(space, bytes);
    // Pageable memory gets its pages only when first touched.
    std::memset(on_host.get(), 1, bytes);
  });
  const auto add = [](Measurement& measurement, const timing::Action& copy) {
    const double seconds =
        timing::median_seconds([&] { return timing::end_to_end_seconds(copy); }, side_budget());
    measurement.baselines.push_back({"memcpy", "cudaMemcpy", Span::end_to_end, seconds});
  };
  add(link.upload, timing::one_copy(on_device.get(), on_host.get(), bytes));
  add(link.download, timing::one_copy(on_host.get(), on_device.get(), bytes));
}

std::optional<LinkMeasurements> measure_copies(Session& session, int64_t bytes, HostMemory kind) {
  const std::optional<Timed> first = session.call_once(1, {bytes, static_cast<int64_t>(kind)});
  std::vector<double> uploads;
  std::vector<double> downloads;
  const auto sample = [&] {
    const CopyTimes times =
        uploads.empty() ? worker::unpack<CopyTimes>(first->seen.result) : time_copies(bytes, kind);
    uploads.push_back(times.upload_seconds);
    downloads.push_back(times.download_seconds);
    return 0.0;
  };
  const Effort effort = session.settings().effort;
  const timing::Budget budget =
      is_gpu() && effort != Effort::once ? timing::Budget{} : timing::single_run;
  if (!first || !session.attempt(1, [&] { timing::median_seconds(sample, budget); })) return {};

  LinkMeasurements link{one_way(first->measurement, true, uploads),
                        one_way(first->measurement, false, downloads)};
  if (is_gpu() && effort == Effort::with_baselines) {
    add_baselines(link, bytes, kind == HostMemory::pinned ? Space::pinned : Space::pageable);
  }
  return link;
}

std::string rate_of(const Measurement& copy) {
  return format_byte_rate(copy.bytes / copy.end_to_end_seconds);
}

std::vector<std::string> bandwidth_row(const LinkMeasurements& pageable,
                                       const LinkMeasurements& pinned) {
  std::vector<std::string> row{format_bytes(pinned.upload.bytes), rate_of(pageable.upload),
                               rate_of(pinned.upload), rate_of(pageable.download),
                               rate_of(pinned.download)};
  if (!device::is_gpu() || pinned.allocation_seconds == 0) return row;
  const double extra_seconds = pinned.allocation_seconds - pageable.allocation_seconds;
  const double saved_seconds =
      pageable.upload.end_to_end_seconds - pinned.upload.end_to_end_seconds;
  const double uploads = std::fmax(std::ceil(extra_seconds / saved_seconds), 1);
  row.push_back(format_seconds(pinned.allocation_seconds));
  row.push_back(saved_seconds > 0 ? count_of(uploads, "upload") : "never");
  return row;
}

void show_bandwidth(Session& session, const std::vector<int64_t>& sizes) {
  Table table = Table::of_figures({"bytes", "pageable up", "pinned up", "pageable down",
                                   "pinned down", "pinning takes", "repaid after"});
  for (const int64_t bytes : sizes) {
    const auto pageable = measure_copies(session, bytes, HostMemory::pageable);
    const auto pinned = measure_copies(session, bytes, HostMemory::pinned);
    if (!pageable || !pinned) return;
    for (const auto& copy :
         {pageable->upload, pinned->upload, pageable->download, pinned->download}) {
      session.record(1, copy);
    }
    table.add_row(bandwidth_row(*pageable, *pinned));
  }
  session.add_section("Step 1's bandwidth by size.", table.text() + timing_caveat(timed_on()));
}

void measure_steps(Session& session) {
  const Defaults sizes = {{"4K", "64K", "1M", "16M", "256M"}, {"4K", "1M"}};
  show_bandwidth(session, session.choices().counts("--bytes", sizes));
  session.measure_chosen({2, 3});
}

const Program program({{{"--bytes", "BYTES", "Step 1: the size of a copy"}}, measure_steps});

}  // namespace
}  // namespace ladder::kit
