/// @file
/// Asynchronous copies that a group makes together.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda_pipeline_primitives.h"

namespace ladder::cpu_device {

/// Starts and commits the share of the copy that falls to thread `rank` of `thread_count`.
void start_group_copy(void* to, const void* from, size_t bytes, unsigned rank,
                      unsigned thread_count);

}  // namespace ladder::cpu_device

namespace cooperative_groups {

LADDER_INLINE void memcpy_async(const thread_group& group, void* to, const void* from,
                                size_t bytes) {
  ladder::cpu_device::start_group_copy(to, from, bytes, group.thread_rank(), group.size());
}

template <typename Value>
LADDER_INLINE void memcpy_async(const thread_group& group, Value* to, size_t to_count,
                                const Value* from, size_t from_count) {
  memcpy_async(group, to, from, sizeof(Value) * (to_count < from_count ? to_count : from_count));
}

template <unsigned PendingCopies>
LADDER_INLINE void wait_prior(const thread_group& group) {
  __pipeline_wait_prior(PendingCopies);
  group.sync();
}

LADDER_INLINE void wait(const thread_group& group) { wait_prior<0>(group); }

}  // namespace cooperative_groups
