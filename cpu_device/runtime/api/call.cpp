// The frame round each call, and the calls that ask about errors.
#include "cpu_device/runtime/api/call.hpp"

#include <mutex>
#include <utility>

#include "cpu_device/runtime/execution/thread.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/process.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

constinit thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* meaning;
};

#define LADDER_ERROR(error, meaning) \
  { error, #error, meaning }

constexpr ErrorText error_texts[] = {
    LADDER_ERROR(cudaSuccess, "no error"),
    LADDER_ERROR(cudaErrorInvalidValue, "invalid argument"),
    LADDER_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    LADDER_ERROR(cudaErrorInitializationError, "not initialised"),
    LADDER_ERROR(cudaErrorInvalidConfiguration, "invalid launch configuration"),
    LADDER_ERROR(cudaErrorInvalidPitchValue, "invalid pitch"),
    LADDER_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    LADDER_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction"),
    LADDER_ERROR(cudaErrorInvalidDeviceFunction, "invalid kernel"),
    LADDER_ERROR(cudaErrorInvalidDevice, "invalid device number"),
    LADDER_ERROR(cudaErrorInvalidResourceHandle, "invalid handle"),
    LADDER_ERROR(cudaErrorNotReady, "not ready"),
    LADDER_ERROR(cudaErrorIllegalAddress, "a kernel made an illegal memory access"),
    LADDER_ERROR(cudaErrorLaunchOutOfResources, "the launch needs too many resources"),
    LADDER_ERROR(cudaErrorLaunchTimeout, "a kernel did not end"),
    LADDER_ERROR(cudaErrorAssert, "an assertion failed in a kernel"),
    LADDER_ERROR(cudaErrorHostMemoryAlreadyRegistered, "the memory is already pinned"),
    LADDER_ERROR(cudaErrorHostMemoryNotRegistered, "the memory is not registered"),
    LADDER_ERROR(cudaErrorMisalignedAddress, "a kernel used a misaligned address"),
    LADDER_ERROR(cudaErrorLaunchFailure, "a kernel failed"),
};

#undef LADDER_ERROR

ErrorText text_of(cudaError_t error) {
  if (error != cudaSuccess) note_failures_noticed();
  for (const ErrorText& text : error_texts) {
    if (text.error == error) return text;
  }
  return {error, "cudaErrorUnknown", "unknown error"};
}

}  // namespace

DeviceLock::DeviceLock() { lasting<std::recursive_mutex>().lock(); }
DeviceLock::~DeviceLock() { lasting<std::recursive_mutex>().unlock(); }

cudaError_t guarded_call(const char* name, void (*run)(const void* body), const void* body) {
  if (running_thread != nullptr) {
    refuse_feature(std::string("dynamic parallelism (") + name + " inside a kernel)");
  }
  start_process();
  const DeviceLock lock;
  cudaError_t status = cudaSuccess;
  try {
    run(body);
  } catch (const Failure& failure) {
    note_failure(name, failure);
    status = failure.error;
  }
  recheck_host_accesses();
  return status;
}

cudaError_t remember_error(cudaError_t status) {
  if (status != cudaSuccess) last_error = status;
  return status;
}

void forget_last_error() { last_error = cudaSuccess; }

void require(bool condition, const char* reason, cudaError_t error) {
  if (!condition) throw Failure{error, reason};
}

void require_working_device() {
  require(device_fault() == cudaSuccess, "an earlier kernel has faulted.", device_fault());
}

extern "C" {

cudaError_t cudaPeekAtLastError() {
  if (last_error != cudaSuccess) note_failures_noticed();
  return last_error;
}

cudaError_t cudaGetLastError() {
  cudaPeekAtLastError();
  return std::exchange(last_error, cudaSuccess);
}

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }
}

}  // namespace ladder::cpu_device
