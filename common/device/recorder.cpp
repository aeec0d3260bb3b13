#include "common/device/recorder.hpp"

#include <algorithm>
#include <atomic>

namespace ladder::device {
namespace {

std::atomic<Recorder*> active_recorder = nullptr;

/// Makes a recorder the active one until the end of the scope, however the scope ends.
struct Activation {
  explicit Activation(Recorder& recorder) { active_recorder = &recorder; }
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;
  ~Activation() { active_recorder = nullptr; }
};

}  // namespace

Recorder::Recorder(const WatchOptions& options) : options_(options), uploads_(options.staging) {}

Recorder* Recorder::active() { return active_recorder; }

std::int64_t& Recorder::live_bytes(Space space) {
  return space == Space::device ? activity_.live_device_bytes : activity_.live_pinned_bytes;
}

void Recorder::allocated(Space space, const void* pointer, std::int64_t bytes) {
  const std::lock_guard lock(mutex_);
  allocations_[pointer] = {space, bytes};
  live_bytes(space) += bytes;
  activity_.peak_device_bytes = std::max(activity_.peak_device_bytes, activity_.live_device_bytes);
}

void Recorder::freed(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(pointer);
  if (found == allocations_.end()) return;  // Allocated before the watch began.
  live_bytes(found->second.space) -= found->second.bytes;
  allocations_.erase(found);
}

void Recorder::used_managed_memory() {
  const std::lock_guard lock(mutex_);
  activity_.used_managed_memory = true;
}

void Recorder::used_library(const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string>& names = activity_.libraries;
  if (std::count(names.begin(), names.end(), name) == 0) names.push_back(name);
}

void Recorder::launched(const Launch& launch) {
  const std::lock_guard lock(mutex_);
  activity_.launches.push_back(launch);
}

void Recorder::multiplied(const Product& product) {
  used_library(cublas_library);
  const std::lock_guard lock(mutex_);
  activity_.products.push_back(product);
}

void Recorder::copied(const Copy& copy) {
  const std::lock_guard lock(mutex_);
  activity_.copies.push_back(copy);
  if (copy.direction != Direction::upload) return;
  uploads_.upload_queued(copy.stream);
  if (!copy.asynchronous) uploads_.device_awaited();
}

void Recorder::event_recorded(const void* event, const void* stream) {
  const std::lock_guard lock(mutex_);
  uploads_.event_recorded(event, stream);
}

void Recorder::event_awaited(const void* event) {
  const std::lock_guard lock(mutex_);
  uploads_.event_awaited(event);
}

void Recorder::stream_awaited(const void* stream) {
  const std::lock_guard lock(mutex_);
  uploads_.stream_awaited(stream);
}

void Recorder::device_awaited() {
  const std::lock_guard lock(mutex_);
  uploads_.device_awaited();
}

Activity Recorder::finish() {
  const std::lock_guard lock(mutex_);
  activity_.staged_during_upload = uploads_.saw_overlap();
  return std::move(activity_);
}

std::int64_t Activity::bytes_copied(Direction direction) const {
  std::int64_t bytes = 0;
  for (const Copy& copy : copies) bytes += copy.direction == direction ? copy.bytes : 0;
  return bytes;
}

Activity watch(const std::function<void()>& work, const WatchOptions& options) {
  Recorder recorder(options);
  const Activation activation(recorder);
  work();
  return recorder.finish();
}

}  // namespace ladder::device
