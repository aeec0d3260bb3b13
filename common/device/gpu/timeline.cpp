/// @file
/// The measured timeline behind `ladder profile`: an event on each side of every operation.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "common/device/platform.hpp"
#include "common/report/json.hpp"

namespace ladder::device {
namespace {

using cpu_device::Engine;

constexpr std::size_t most_operations = 20000;

struct Pending {
  std::string name;
  Engine engine;
  int stream;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
};

struct Timeline {
  std::mutex mutex;
  std::vector<cudaStream_t> streams = {nullptr};  ///< Numbered by first use, the default one as 0.
  std::vector<Pending> pending;
  std::vector<Json> measured;
  double measured_until_seconds = 0;
};

Timeline& timeline() {
  static Timeline one;
  return one;
}

const char* timeline_path() {
  static const char* const path = std::getenv("LADDER_TIMELINE");
  return path;
}

int number_of(cudaStream_t stream) {
  std::vector<cudaStream_t>& streams = timeline().streams;
  if (std::count(streams.begin(), streams.end(), stream) == 0) streams.push_back(stream);
  return static_cast<int>(std::find(streams.begin(), streams.end(), stream) - streams.begin());
}

const char* name_of(Engine engine) {
  if (engine == Engine::compute) return "compute";
  return engine == Engine::upload ? "upload" : "download";
}

/// Turns events into times. It must happen before the events' context is destroyed.
void measure_pending() {
  Timeline& line = timeline();
  const std::lock_guard lock(line.mutex);
  if (line.pending.empty()) return;
  cudaDeviceSynchronize();
  cudaEvent_t origin = line.pending.front().start;
  const double origin_seconds = line.measured_until_seconds;
  for (const Pending& operation : line.pending) {
    float start_ms = 0;
    float end_ms = 0;
    if (cudaEventElapsedTime(&start_ms, origin, operation.start) != cudaSuccess) continue;
    if (cudaEventElapsedTime(&end_ms, origin, operation.end) != cudaSuccess) continue;
    const double end_seconds = origin_seconds + end_ms * 1e-3;
    line.measured_until_seconds = std::max(line.measured_until_seconds, end_seconds);
    line.measured.push_back(Json::object({{"name", operation.name},
                                          {"engine", name_of(operation.engine)},
                                          {"stream", operation.stream},
                                          {"start_seconds", origin_seconds + start_ms * 1e-3},
                                          {"end_seconds", end_seconds}}));
  }
  line.pending.clear();
}

void save_timeline() {
  measure_pending();
  try {
    Json::object({{"timeline", Json::array(timeline().measured)}}).save(timeline_path());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "The timeline was not saved: %s\n", error.what());
  }
}

}  // namespace

bool keeps_timeline() { return timeline_path() != nullptr; }

int time_operation(const std::string& name, Engine engine, cudaStream_t stream,
                   const std::function<int()>& enqueue) {
  if (!keeps_timeline()) return enqueue();
  Timeline& line = timeline();
  const std::lock_guard lock(line.mutex);
  if (line.pending.size() + line.measured.size() >= most_operations) return enqueue();

  Pending operation = {name, engine, number_of(stream)};
  cudaEventCreate(&operation.start);
  cudaEventCreate(&operation.end);
  cudaEventRecord(operation.start, stream);
  const int status = enqueue();
  cudaEventRecord(operation.end, stream);
  line.pending.push_back(operation);

  // Exit handlers run last to first, so this one is registered once CUDA has registered its own.
  [[maybe_unused]] static const int registered = std::atexit(save_timeline);
  return status;
}

extern "C" cudaError_t __wrap_cudaDeviceReset() {
  measure_pending();
  return cudaDeviceReset();
}

}  // namespace ladder::device
