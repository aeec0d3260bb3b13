// Lesson 08's program also places GEMV under the roofline.

#include "common/program/lesson_program.hpp"
#include "common/timing/ceilings.hpp"

namespace ladder::kit {
namespace {

/// Each element of A is four bytes, and takes part in one multiplication and one addition.
constexpr double flops_per_byte = 2.0 / sizeof(float);

void show_roofline(Session& session) {
  const device::Properties& gpu = device::properties();
  const double peak = timing::peak_flops_per_second(gpu, timing::Unit::fp32);
  if (!device::has_gpu_sizes() || peak == 0 || session.measurements().empty()) return;
  const double roof = flops_per_byte * gpu.memory_bytes_per_second;
  session.add_section(fmt::format(
      "The roofline. Peak FP32 is {}, and the memory gives {}. "
      "To keep the lanes busy takes {} FLOP for each byte. GEMV has {}, so it can reach {}: "
      "{} of the peak.",
      timing::derive_peak(gpu, timing::Unit::fp32), format_byte_rate(gpu.memory_bytes_per_second),
      format_number(peak / gpu.memory_bytes_per_second), flops_per_byte, format_flop_rate(roof),
      format_percent(roof / peak)));
}

void measure_steps(Session& session) {
  session.measure_chosen();
  show_roofline(session);
}

const Program program({.body = measure_steps});

}  // namespace
}  // namespace ladder::kit
