#include "common/device/recorder.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>

namespace ladder::device {
namespace {

std::atomic<Recorder*> active_recorder = nullptr;
std::mutex recorder_mutex;

}  // namespace

const WatchOptions* watched() {
  const Recorder* recorder = active_recorder;
  return recorder == nullptr ? nullptr : &recorder->options;
}

void record(const std::function<void(Recorder&)>& note) {
  const std::lock_guard lock(recorder_mutex);
  if (active_recorder != nullptr) note(*active_recorder);
}

void record_library(const std::string& name) {
  record([&](Recorder& it) {
    std::vector<std::string>& names = it.activity.libraries;
    if (std::count(names.begin(), names.end(), name) == 0) names.push_back(name);
  });
}

std::int64_t Activity::bytes_copied(Direction direction) const {
  std::int64_t bytes = 0;
  for (const Copy& copy : copies) bytes += copy.direction == direction ? copy.bytes : 0;
  return bytes;
}

Activity watch(const std::function<void()>& work, const WatchOptions& options) {
  Recorder recorder{options};
  active_recorder = &recorder;
  const std::shared_ptr<void> at_the_end(
      nullptr, [](void*) { record([](Recorder&) { active_recorder = nullptr; }); });
  work();
  recorder.activity.staged_during_upload = recorder.uploads.saw_overlap();
  return std::move(recorder.activity);
}

}  // namespace ladder::device
