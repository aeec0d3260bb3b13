/// @file
/// API calls and launches that failed. A program may provoke a failure and deal with it, so one is
/// an error only if nobody looked, or if things went wrong afterwards.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "common/report/finding.hpp"
#include "cpu_device/runtime/reporting/places.hpp"

namespace ladder::cpu_device {

/// Thrown inside an API call, which then returns `error`.
struct Failure {
  cudaError_t error;
  std::string reason;  ///< Completes "cudaMemcpy failed: ", and says what to do.
  Kind kind = Kind::api;
  Place place{};  ///< If another line than the call's is to blame.
};

/// Mixed-up and overrun memory is never meant, and is reported at once. The rest waits.
void note_failure(const std::string& call, const Failure& failure);

/// The program has asked for the last error, or for an error's text.
void note_failures_noticed();

/// Reports and forgets the failures so far.
void report_failed_calls(bool went_wrong);

/// A kernel was stopped. As on a GPU, the device then refuses further work with this error.
void set_device_fault(cudaError_t error);
cudaError_t device_fault();

/// The host has waited for the device, and learns of its fault. Every later call returns that too.
void reveal_device_fault();
cudaError_t revealed_device_fault();

/// Whether a reported failure or fault has kept some work from being done.
bool some_work_was_lost();

/// Clears the device's fault, for a fresh start.
void forget_failures();

}  // namespace ladder::cpu_device
