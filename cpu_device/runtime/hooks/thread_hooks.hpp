/// @file
/// The ways in which one host thread can tell another that it has got somewhere.
#pragma once

namespace ladder::cpu_device {

/// Set when this thread writes an atomic, unlocks a mutex, posts a semaphore or calls
/// `pthread_create`.
extern constinit thread_local bool has_signalled;

}  // namespace ladder::cpu_device
