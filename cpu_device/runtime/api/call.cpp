// The frame round each call, and the calls that ask about errors.
#include "cpu_device/runtime/api/call.hpp"

#include <mutex>
#include <utility>

#include "cpu_device/ptx/module.hpp"
#include "cpu_device/runtime/estimates/host_time.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/process.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

constinit thread_local cudaError_t last_error = cudaSuccess;

}  // namespace

DeviceLock::DeviceLock() { lasting<std::recursive_mutex>().lock(); }
DeviceLock::~DeviceLock() { lasting<std::recursive_mutex>().unlock(); }

cudaError_t guarded_call(const char* name, void (*run)(const void* body), const void* body) {
  start_process();
  const DeviceLock lock;
  note_call_start();
  cudaError_t status = cudaSuccess;
  try {
    run(body);
  } catch (const Failure& failure) {
    note_failure(name, failure);
    status = failure.error;
  } catch (const ptx::Error& error) {
    refuse_feature(error.what());
  }
  recheck_host_accesses();
  note_call_end();
  return revealed_device_fault() == cudaSuccess ? status : revealed_device_fault();
}

cudaError_t remember_error(cudaError_t status) {
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error = status;
  return status;
}

void forget_last_error() { last_error = cudaSuccess; }

void require(bool condition, const char* reason, cudaError_t error) {
  if (!condition) throw Failure{error, reason};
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
}

}  // namespace ladder::cpu_device
