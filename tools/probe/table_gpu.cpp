// Fills a GPU's table, from the survey and from kernels of its own.

#include <omp.h>

#include <algorithm>
#include <cstring>

#include "common/device/memory.hpp"
#include "common/report/records.hpp"
#include "common/timing/copies.hpp"
#include "common/timing/repeats.hpp"
#include "common/timing/stopwatch.hpp"
#include "tools/probe/kernels.hpp"
#include "tools/probe/resources.hpp"
#include "tools/probe/survey.hpp"

namespace ladder::probe {
namespace {

using cpu_device::GpuTable;

double kernel_median(const timing::Action& action) {
  return timing::median_seconds([&] { return timing::kernel_seconds(action); }, {.seconds = 0.02});
}

GpuTable as_reported(const device::Properties& gpu) {
  GpuTable table;
  const std::string maker = "NVIDIA ";
  table.name = gpu.name.substr(gpu.name.starts_with(maker) ? maker.size() : 0);
  table.is_measured = true;
  table.compute_capability = gpu.compute_capability;
  table.multiprocessors = gpu.multiprocessors;
  table.threads_per_multiprocessor = gpu.threads_per_multiprocessor;
  table.blocks_per_multiprocessor = gpu.blocks_per_multiprocessor;
  table.registers_per_multiprocessor = gpu.registers_per_multiprocessor;
  table.shared_bytes_per_multiprocessor = static_cast<double>(gpu.shared_bytes_per_multiprocessor);
  table.l2_bytes = static_cast<double>(gpu.l2_bytes);
  table.memory_bytes = static_cast<double>(gpu.memory_bytes);
  table.clock_hertz = gpu.clock_hertz;
  table.peak_bytes_per_second = gpu.memory_bytes_per_second;
  return table;
}

double small_copy_seconds() {
  const auto on_device = device::allocate_bytes(device::Space::device, 4);
  const auto on_host = device::allocate_bytes(device::Space::pinned, 4);
  const timing::Action copy = timing::one_copy(on_device.get(), on_host.get(), 4);
  return timing::median_seconds([&] { return timing::host_seconds(copy); });
}

double host_copy_rate(int threads) {
  constexpr std::int64_t piece_bytes = 1 << 20;
  constexpr std::int64_t bytes = 256 * piece_bytes;
  const std::vector<char> from(bytes, 1);
  const auto to = device::allocate<char>(device::Space::pinned, bytes);
  const timing::Action copy = [&] {
#pragma omp parallel for num_threads(threads)
    for (std::int64_t at = 0; at < bytes; at += piece_bytes)
      std::memcpy(to.get() + at, &from[at], piece_bytes);
  };
  return bytes / timing::median_seconds([&] { return timing::host_seconds(copy); });
}

void take_from(const Survey& survey, GpuTable& table) {
  const auto rate_of = [&](const std::string& name) {
    const auto is_named = [&](const Ceiling& ceiling) { return ceiling.name == name; };
    return std::find_if(survey.ceilings.begin(), survey.ceilings.end(), is_named)->measured;
  };
  const double sector_cycles = 32 * table.multiprocessors * table.clock_hertz;
  table.memory_read = {sector_cycles / rate_of("memory"), survey.latencies.back().cycles};
  table.memory_write = 2 * sector_cycles / rate_of("memory-copy") - table.memory_read.busy;
  table.l1_latency = survey.latencies.front().cycles;
  for (const LoadLatency& load : survey.latencies) {
    if (load.bytes <= survey.l2_bytes / 4) table.l2_read.latency = load.cycles;
  }
  table.launch_seconds = survey.launch.stopwatch_seconds;
  table.call_seconds = survey.launch.queue_seconds;
  table.upload_bytes_per_second = rate_of("upload");
  table.download_bytes_per_second = rate_of("download");
  table.both_ways_bytes_per_second = rate_of("link");
  table.pageable_upload_bytes_per_second = rate_of("upload-pageable");
  table.pageable_download_bytes_per_second = rate_of("download-pageable");
}

}  // namespace

double cycles_of(const timing::Action& launch) {
  static const double empty_seconds = kernel_median(queue_empty_kernel);
  return (kernel_median(launch) - empty_seconds) * device::properties().clock_hertz;
}

GpuTable make_table(const Survey& survey) {
  emit(Progress{"measuring each resource for the table"});
  GpuTable table = as_reported(device::properties());
  take_from(survey, table);
  table.copy_seconds = small_copy_seconds();
  table.host_bytes_per_second = host_copy_rate(1);
  table.host_threads_bytes_per_second = host_copy_rate(omp_get_max_threads());
  measure_multiprocessor(table);
  measure_traffic(table);
  measure_products(table);
  return table;
}

}  // namespace ladder::probe
