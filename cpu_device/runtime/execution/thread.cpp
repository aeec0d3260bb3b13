#include "cpu_device/runtime/execution/thread.hpp"

#include "cpu_device/runtime/reporting/findings.hpp"

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace ladder::cpu_device {

constinit thread_local Thread* running_thread = nullptr;

Thread& kernel_thread() {
  if (running_thread == nullptr) [[unlikely]] {
    report(Kind::launch, here(),
           "The host is running code that only works in a kernel.\n"
           "Was the kernel called without <<<blocks, threads>>>?");
    end_process(1);
  }
  return *running_thread;
}

}  // namespace ladder::cpu_device
