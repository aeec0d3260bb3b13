/// @file
/// What every API call does before and after its own work.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {

/// Guards all of the runtime's state. A launch holds it until the kernel has ended.
class DeviceLock {
 public:
  DeviceLock();
  DeviceLock(const DeviceLock&) = delete;
  DeviceLock& operator=(const DeviceLock&) = delete;
  ~DeviceLock();
};

/// Runs `run(body)` under the lock, and turns a `Failure` that it throws into a status. Once the
/// host knows of a kernel's fault, that is the status.
cudaError_t guarded_call(const char* name, void (*run)(const void* body), const void* body);

/// For cuBLAS and cuRAND, whose failures `cudaGetLastError` does not see.
template <typename Body>
cudaError_t library_call(const char* name, const Body& body) {
  return guarded_call(
      name, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

/// Keeps a failure for `cudaGetLastError`.
cudaError_t remember_error(cudaError_t status);
void forget_last_error();

template <typename Body>
cudaError_t api_call(const char* name, const Body& body) {
  return remember_error(library_call(name, body));
}

/// Throws a `Failure` unless the condition holds.
void require(bool condition, const char* reason, cudaError_t error = cudaErrorInvalidValue);

/// Where a call is to put its result. Throws a `Failure` if that is null.
template <typename Value>
Value& result_at(Value* pointer) {
  require(pointer != nullptr, "it was given no place for its result. Is an & missing?");
  return *pointer;
}

}  // namespace ladder::cpu_device
