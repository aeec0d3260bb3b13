// One side calls what only the other has. nvcc would not compile that, hence the findings' kind.
#include <fmt/core.h>
#include <ladder/sides.h>

#include <cstdlib>

#include "cpu_device/runtime/execution/thread.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

void check_host_call(Caller caller, const char* name, const char* question) {
  if (running_thread == nullptr || !is_first_at(Kind::compile, caller.site)) return;
  report(Kind::compile, CallStack::walk(caller, running_thread->stack).place(),
         fmt::format("Device code calls {}, which is a host function, so nvcc would refuse it.\n{}",
                     name, question));
}

}  // namespace

void enter_kernel() { kernel_thread(); }

void enter_device_function(const char* name) {
  const Address site = LADDER_CALLER.outer().site;
  if (running_thread != nullptr || !is_first_at(Kind::compile, site)) return;
  report(Kind::compile, locate(site),
         fmt::format("The host calls {}, which is a __device__ function, so nvcc would refuse it.\n"
                     "Which qualifiers compile a function for both sides?",
                     name));
}

void enter_host_function(const char* name) {
  check_host_call(LADDER_CALLER.outer(), name,
                  "Which qualifier compiles a function for the device?");
}

void report_standard_function(const char* name) {
  check_host_call(LADDER_CALLER, name,
                  "A kernel has min, max and C's mathematics, without std::, and constants such as "
                  "FLT_MAX.");
}

extern "C" int ladder_rand() {
  check_host_call(LADDER_CALLER, "rand", "Which library gives each thread a generator of its own?");
  return std::rand();
}

}  // namespace ladder::cpu_device
