#include "tools/toolchain/removed_features.hpp"

#include <utility>

namespace ladder::toolchain {
namespace {

/// Words of nvcc's error, and what to do.
constexpr std::pair<const char*, const char*> replacements[] = {
    {R"("cudaThreadSynchronize" is undefined)", "Call cudaDeviceSynchronize"},
    {R"("cudaThreadExit" is undefined)", "Call cudaDeviceReset"},
    {R"("cudaThreadSetLimit" is undefined)", "Call cudaDeviceSetLimit"},
    {R"("cudaThreadGetLimit" is undefined)", "Call cudaDeviceGetLimit"},
    {R"("cudaThreadSetCacheConfig" is undefined)", "Call cudaDeviceSetCacheConfig"},
    {R"(Prop" has no member "clockRate")", "Ask cudaDeviceGetAttribute for cudaDevAttrClockRate"},
    {R"(Prop" has no member "memoryClockRate")",
     "Ask cudaDeviceGetAttribute for cudaDevAttrMemoryClockRate"},
    {R"(Prop" has no member "computeMode")",
     "Ask cudaDeviceGetAttribute for cudaDevAttrComputeMode"},
    {R"(Prop" has no member "kernelExecTimeoutEnabled")",
     "Ask cudaDeviceGetAttribute for cudaDevAttrKernelExecTimeout"},
    {R"(Prop" has no member "singleToDoublePrecisionPerfRatio")",
     "Ask cudaDeviceGetAttribute for cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {R"(Prop" has no member "deviceOverlap")", "Test asyncEngineCount"},
    {R"(from "int" to "cudaMemLocation")",
     "For a device's number, pass cudaMemLocation{cudaMemLocationTypeDevice, number}. "
     "cudaMemPrefetchAsync then takes flags of 0 before its stream"}};

}  // namespace

void name_replacement(Finding& error) {
  for (const auto& [words, replacement] : replacements) {
    if (error.message.find(words) != std::string::npos)
      error.message += std::string("\nCUDA 13 removed this. ") + replacement + '.';
  }
}

}  // namespace ladder::toolchain
