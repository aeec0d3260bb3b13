/// @file
/// What the probe finds out about a GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/report/json.hpp"
#include "common/report/measurement.hpp"
#include "cpu_device/gpus/gpu_table.hpp"

namespace ladder::probe {

struct Ceiling {
  std::string name;   ///< In JSON: "fp64-tensor".
  std::string title;  ///< For people.
  Work work = Work::bytes;
  double specified = 0;  ///< For each second, or 0 where no specification says.
  double measured = 0;
  std::string derivation;  ///< Of the specified rate.
};

struct LaunchCosts {
  double queue_seconds = 0;       ///< For each of many empty kernels in a row.
  double round_trip_seconds = 0;  ///< To launch one and wait for it.
  double stopwatch_seconds = 0;   ///< What the kernel stopwatch reads for one.
};

struct LoadLatency {
  std::int64_t bytes = 0;
  double cycles = 0;
  double seconds = 0;
};

struct Survey {
  std::vector<Ceiling> ceilings;
  LaunchCosts launch;
  std::vector<LoadLatency> latencies;
  std::int64_t l2_bytes = 0;
};

/// Measures the GPU, in a few seconds. Nothing on the CPU device.
std::optional<Survey> take_survey();

/// Measures the rest of what an estimate needs to know of the GPU.
cpu_device::GpuTable make_table(const Survey& survey);

std::string survey_text(const Survey& survey);
Json::Members survey_json(const Survey& survey);

}  // namespace ladder::probe
