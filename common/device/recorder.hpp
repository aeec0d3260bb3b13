/// @file
/// Where the wrappers note what checked code does. Outside `watch` there is nowhere.
#pragma once

#include <map>

#include "common/device/activity.hpp"
#include "common/device/upload_watch.hpp"

namespace ladder::device {

struct Recorder {
  struct Allocation {
    std::int64_t Activity::*live_bytes;
    std::int64_t bytes;
  };

  WatchOptions options;
  UploadWatch uploads{options.staging};
  Activity activity{};
  std::map<const void*, Allocation> allocations{};
};

/// The options of the `watch` that is under way, or null.
const WatchOptions* watched();

/// During a `watch`, calls `note`, for one thread at a time.
void record(const std::function<void(Recorder&)>& note);

void record_library(const std::string& name);

}  // namespace ladder::device
