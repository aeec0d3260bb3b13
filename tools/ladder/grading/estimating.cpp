#include "tools/ladder/grading/estimating.hpp"

#include "common/report/text.hpp"

namespace ladder {

void ask_for_estimates(const Machine& machine, const toolchain::Build& build,
                       cpu_device::Sampling sampling, Command& command) {
  using cpu_device::Sampling;
  if (build.optimized.empty()) return;
  command.environment[cpu_device::optimized_variable] =
      join({build.optimized.begin(), build.optimized.end()}, "\n");
  command.environment[cpu_device::gpu_variable] = machine.stands_for_choice;
  command.environment[cpu_device::sampling_variable] = sampling == Sampling::all     ? "all"
                                                       : sampling == Sampling::large ? "large"
                                                                                     : "";
}

}  // namespace ladder
