/// @file
/// Copies from global to shared memory that run while the thread goes on.
#pragma once

#include <stddef.h>

/// Starts copying `bytes` (4, 8 or 16), of which the last `zero_bytes` are filled with zeros.
void __pipeline_memcpy_async(void* to_shared, const void* from_global, size_t bytes,
                             size_t zero_bytes = 0);

/// Closes the group of copies that this thread has started.
void __pipeline_commit();

/// Waits for all of this thread's groups but the newest `pending_groups`.
void __pipeline_wait_prior(size_t pending_groups);
