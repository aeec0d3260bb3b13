// The engine against an H100: h100.txt holds what that computed for the same generated kernels.

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

#include "common/report/text.hpp"
#include "cpu_device/engine/instructions/real_format.hpp"
#include "tests/cpu_device/engine/bare_machine.hpp"
#include "tests/cpu_device/engine/test_kernels.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder::cpu_device {
namespace {

std::string file_beside(const std::string& name) {
  return read_file(LADDER_SOURCE_DIR "/tests/cpu_device/engine/" + name);
}

struct Approximation {
  ptx::Type type;
  double tolerance;  ///< Relative, or for results below 1, absolute.
};

/// The PTX manual promises about this much. Those of a double use only its upper word.
Approximation approximation_of(char letter) {
  if (letter == 'e') return {{ptx::Family::ieee, 16}, 0x1p-9};
  if (letter == 'b') return {{ptx::Family::bfloat, 16}, 0x1p-7};
  return {{ptx::Family::ieee, letter == 'd' ? 64 : 32}, 0x1p-16};
}

void check_close(const std::string& ours, const std::string& recorded,
                 Approximation approximation) {
  const engine::RealFormat format(approximation.type);
  std::istringstream left(ours);
  std::istringstream right(recorded);
  int samples = 0;
  for (std::uint64_t our_bits = 0, gpu_bits = 0;
       left >> std::hex >> our_bits && right >> std::hex >> gpu_bits; ++samples) {
    const double value = format.decode(our_bits);
    const double wanted = format.decode(gpu_bits);
    INFO("sample ", samples, ": ", value, " for ", wanted);
    CHECK((value == wanted || (std::isnan(value) && std::isnan(wanted)) ||
           std::abs(value - wanted) <= approximation.tolerance * std::max(1.0, std::abs(wanted))));
  }
  CHECK(samples == TestKernel::threads / 4);
}

TEST_CASE("every form of instruction, and every random program, gives what an H100 gave") {
  const std::vector<TestKernel> kernels = all_test_kernels(file_beside("forms.txt"));
  const std::vector<std::string> recorded = split_lines(file_beside("h100.txt"));
  REQUIRE(recorded.size() == kernels.size());
  BareMachine machine(module_of(kernels));
  for (size_t i = 0; i < kernels.size(); ++i) {
    const TestKernel& kernel = kernels[i];
    INFO(kernel.name);
    REQUIRE(recorded[i].starts_with(kernel.name + '\t'));
    std::vector<std::uint64_t> outputs(size_t{TestKernel::output_rows} * TestKernel::threads);
    REQUIRE_NOTHROW(machine.launch('k' + std::to_string(i),
                                   {.threads = {TestKernel::threads, 1, 1}},
                                   {kernel.inputs.data(), outputs.data()}));
    const std::string wanted = recorded[i].substr(kernel.name.size() + 1);
    if (kernel.approximate_type == 0) {
      CHECK(summary_of(kernel, outputs) == wanted);
    } else {
      check_close(summary_of(kernel, outputs), wanted, approximation_of(kernel.approximate_type));
    }
  }
}

TEST_CASE("chosen blocks of optimised code run by themselves") {
  BareMachine machine(R"(.version 8.0 .target sm_90 .address_size 64
    .entry number(.param .u64 out) {
      .reg .b32 %r; .reg .b64 %rd;
      ld.param.u64 %rd, [out]; mov.u32 %r, %ctaid.x; mad.wide.u32 %rd, %r, 4, %rd;
      st.global.u32 [%rd], %r; ret;
    })");
  std::vector<int> numbers(6, -1);
  machine.launch("number", {.blocks = {6, 1, 1}}, {numbers.data()}, {{2, 3}});
  CHECK(numbers == std::vector<int>({-1, -1, 2, 3, 4, -1}));
}

}  // namespace
}  // namespace ladder::cpu_device
