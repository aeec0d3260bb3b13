#include <fmt/core.h>
#include "tools/toolchain/nvcc.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder::toolchain {
namespace {

Arguments code_generation_options() {
  const std::vector<std::string> architectures = gpu_architectures();
  Arguments options;
  for (const std::string& number : architectures) {
    options.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number));
  }
  options.push_back(
      fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architectures.back()));
  return options;
}

}  // namespace

Compiled compile_for_gpu(const Source& source, bool warnings_as_errors) {
  require_available(Device::gpu);
  // NVIDIA's headers do not pass -Wshadow, so clang-tidy applies that one.
  const Arguments strict = {"-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Wno-unused,-Werror"};
  return compile_with_nvcc(source, Arguments{"-O3", "-lineinfo"} + code_generation_options() +
                                       (warnings_as_errors ? strict : Arguments()));
}

}  // namespace ladder::toolchain
