#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "common/report/records.hpp"
#include "common/timing/ceilings.hpp"
#include "common/timing/copies.hpp"
#include "common/timing/repeats.hpp"
#include "common/timing/stopwatch.hpp"
#include "common/verify/arrays.hpp"
#include "tools/probe/kernels.hpp"
#include "tools/probe/pcie.hpp"
#include "tools/probe/survey.hpp"

namespace ladder::probe {
namespace {

using device::Space;
using std::int64_t;
using timing::Unit;

constexpr int64_t mebibyte = 1 << 20;

double kernel_median(const timing::Action& action) {
  return timing::median_seconds([&] { return timing::kernel_seconds(action); });
}

double end_to_end_median(const timing::Action& action) {
  return timing::median_seconds([&] { return timing::end_to_end_seconds(action); });
}

/// `bytes`, or as many whole mebibytes as leave most of the device free.
int64_t affordable(int64_t bytes) {
  const int64_t room = device::available_bytes(Space::device) / 4 / mebibyte * mebibyte;
  return std::clamp(room, mebibyte, bytes);
}

Ceiling measure_arithmetic(const std::string& name, Unit unit, double (*queue)()) {
  const device::Properties& gpu = device::properties();
  double flops = 0;
  const double seconds = kernel_median([&] { flops = queue(); });
  return {name,
          timing::name_of(unit),
          Work::flops,
          timing::peak_flops_per_second(gpu, unit),
          flops / seconds,
          timing::derive_peak(gpu, unit)};
}

void measure_units(std::vector<Ceiling>& ceilings) {
  ceilings.push_back(measure_arithmetic("fp32", Unit::fp32, queue_fp32));
  ceilings.push_back(measure_arithmetic("fp64", Unit::fp64, queue_fp64));
  if (device::properties().compute_capability >= 80) {
    ceilings.push_back(measure_arithmetic("fp64-tensor", Unit::fp64_tensor, queue_fp64_tensor));
  }
}

void measure_memory(std::vector<Ceiling>& ceilings) {
  const int64_t bytes = affordable(2048 * mebibyte);
  const int64_t size = bytes / int64_t{sizeof(float)};
  const verify::Input<float> from("from", Space::device, size,
                                  {size, verify::Values::full_mantissa, 1});
  const auto to = device::allocate_bytes(Space::device, bytes);
  const auto add = [&](const char* name, const char* title, int64_t moved, const auto& action) {
    ceilings.push_back({name, title, Work::bytes, device::properties().memory_bytes_per_second,
                        static_cast<double>(moved) / kernel_median(action),
                        "memory clock × 2 × bus width"});
  };
  add("memory", "memory, reading", bytes, [&] { queue_read(from.data(), bytes); });
  add("memory-copy", "memory, copying", 2 * bytes, timing::one_copy(to.get(), from.data(), bytes));
}

/// Rates of copies that cross the link in `directions` directions at once.
Ceiling link_ceiling(const char* name, const char* title, int directions, int64_t bytes,
                     const timing::Action& copies) {
  const double seconds = end_to_end_median(copies);
  Ceiling ceiling{name, title, Work::bytes, 0, directions * static_cast<double>(bytes) / seconds,
                  ""};
  // An idle link slows down, so it is asked straight after the copies. A virtual machine may make
  // its answer up, and some GPUs have a faster link besides.
  const std::optional<PcieLink> link = read_pcie_link("/sys/bus/pci/devices", bus_id());
  if (link && directions * link->bytes_per_second() >= ceiling.measured) {
    ceiling.specified = directions * link->bytes_per_second();
    ceiling.derivation =
        fmt::format("PCIe, {} lanes at {:g} GT/s", link->lanes, link->gigatransfers);
  }
  return ceiling;
}

void measure_link(std::vector<Ceiling>& ceilings) {
  const int64_t bytes = affordable(128 * mebibyte);
  const auto on_device = device::allocate_bytes(Space::device, bytes);
  const auto in = device::allocate_bytes(Space::pinned, bytes);
  const auto out = device::allocate_bytes(Space::pinned, bytes);
  const auto pageable = device::allocate_bytes(Space::pageable, bytes);
  std::memset(in.get(), 1, bytes);
  std::memset(pageable.get(), 1, bytes);

  const auto one_way = [&](const char* name, const char* title, void* to, const void* from) {
    ceilings.push_back(link_ceiling(name, title, 1, bytes, timing::one_copy(to, from, bytes)));
  };
  one_way("upload", "upload, pinned", on_device.get(), in.get());
  one_way("download", "download, pinned", out.get(), on_device.get());
  ceilings.push_back(link_ceiling("link", "both at once, summed", 2, bytes,
                                  timing::copies_both_ways(in.get(), out.get(), bytes)));
  one_way("upload-pageable", "upload, pageable", on_device.get(), pageable.get());
  one_way("download-pageable", "download, pageable", pageable.get(), on_device.get());
}

LaunchCosts measure_launches() {
  constexpr int launches = 1000;
  const auto queue_many = [] {
    for (int i = 0; i < launches; ++i) queue_empty_kernel();
  };
  return {end_to_end_median(queue_many) / launches, end_to_end_median(queue_empty_kernel),
          kernel_median(queue_empty_kernel)};
}

/// From well inside the L1 cache to well outside L2, in two steps for each doubling.
std::vector<LoadLatency> measure_latencies() {
  const device::Properties& gpu = device::properties();
  const int64_t most_bytes = affordable(std::max(8 * gpu.l2_bytes, 64 * mebibyte));
  const auto scratch = device::allocate_bytes(Space::device, most_bytes);
  std::vector<LoadLatency> latencies;
  for (int64_t power = 16 << 10; power <= most_bytes; power *= 2) {
    for (const int64_t bytes : {power, power + power / 2}) {
      if (bytes > most_bytes) break;
      const double cycles = cycles_per_load(scratch.get(), bytes);
      latencies.push_back({bytes, cycles, cycles / gpu.clock_hertz});
    }
  }
  return latencies;
}

}  // namespace

std::optional<Survey> take_survey() {
  Survey survey;
  survey.l2_bytes = device::properties().l2_bytes;
  emit(Progress{"measuring arithmetic and memory"});
  measure_units(survey.ceilings);
  measure_memory(survey.ceilings);
  emit(Progress{"measuring the host link, launches and latency"});
  measure_link(survey.ceilings);
  survey.launch = measure_launches();
  survey.latencies = measure_latencies();
  return survey;
}

}  // namespace ladder::probe
