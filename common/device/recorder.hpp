/// @file
/// Where the wrappers note what checked code does. Outside `watch` there is nowhere, and a wrapper
/// costs one load.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "common/device/activity.hpp"
#include "common/device/memory.hpp"
#include "common/device/upload_watch.hpp"

namespace ladder::device {

/// Any thread may call any member.
class Recorder {
 public:
  explicit Recorder(const WatchOptions& options);

  /// The recorder of the `watch` that is under way, or null.
  static Recorder* active();

  bool drops_compute() const { return options_.drop_compute; }
  bool marks_new_memory() const { return options_.marks_new_memory; }

  void allocated(Space space, const void* pointer, std::int64_t bytes);
  void freed(const void* pointer);
  void used_managed_memory();
  void used_library(const std::string& name);
  void launched(const Launch& launch);
  void multiplied(const Product& product);
  void copied(const Copy& copy);

  void event_recorded(const void* event, const void* stream);
  void event_awaited(const void* event);
  void stream_awaited(const void* stream);
  void device_awaited();

  Activity finish();

 private:
  struct Allocation {
    Space space;
    std::int64_t bytes;
  };

  std::int64_t& live_bytes(Space space);

  WatchOptions options_;
  std::mutex mutex_;
  Activity activity_;
  std::map<const void*, Allocation> allocations_;
  UploadWatch uploads_;
};

}  // namespace ladder::device
