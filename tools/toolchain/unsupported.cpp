#include "tools/toolchain/unsupported.hpp"

#include <fnmatch.h>

#include <filesystem>
#include <span>

namespace ladder::toolchain {
namespace {

struct Feature {
  const char* name;
  const char* pattern;  ///< For the shell, with its extension `@(this|that)`.
};

/// Those that NVIDIA's compiler alone lacks, or that clash with the CPU device's own.
constexpr Feature headers[] = {
    {"this interface to cuBLAS", "cublas?(Xt|Lt|_api).h"},
    {"this cuRAND generator", "curand_!(kernel).h"},
    {"graphics interoperability", "cuda_*_interop.h"},
    {"this part of NVTX", "@(nvtx3/*|nvToolsExt*.h)"},
    {"this NVIDIA library", "@(cufft|cusparse|cusolver|cudnn|cutensor|nccl|npp|nvml|nvrtc)*.h"}};

/// Left out of the CPU device's headers for cuBLAS and cuRAND. Another name may be a typing slip.
constexpr Feature undeclared_names[] = {
    {"this cuBLAS routine",
     "cublas@([CZH]@(gemm|gemv|axpy|dot|scal)*|?gemm*Batched|*Ex|I[sd]amin|I[cz]am??|Xt*|Lt*|"
     "GetVersion|"
     "[GS]etVectorAsync|SetWorkspace|FillMode_t|SideMode_t|ComputeType_t|"
     "[CZ]@(copy|geam)|[SDCZ]@(swap|rot*|ger*|dgmm|sy*|tr*|getr*|gbmv))"},
    {"this cuBLAS routine", "CUBLAS_@(COMPUTE|GEMM|FILL_MODE|SIDE|DIAG)_*"},
    {"this part of cuRAND",
     "@(curandState@(Mtgp|Sobol|Scrambled)*|curand_@(log_normal[24]|poisson|discrete|*4_double)*|"
     "curandGenerate@(LogNormal*|Poisson|LongLong|Seeds)|curandSetGeneratorOrdering|"
     "curandSetQuasi*|curandDirectionVec*|CURAND_RNG_QUASI*)"}};

/// NVIDIA's headers have declared these, so the first pattern that fits only has to name them.
constexpr Feature symbols[] = {
    {"mipmaps", "cuda*Mipmap*"},
    {"graphs that are built node by node", "cudaGraph!(ics*)"},
    {"several devices", "cuda@(*Peer*|Ipc*)"},

    {"memory pools", "cuda*Pool*"},
    {"this runtime call", "?(__)cuda[A-Z]*"},
    {"the driver API", "cu[A-Z]*"},
    {"this NVIDIA library",
     "@(cublas|curand|cufft|cusparse|cusolver|cudnn|cutensor|nccl|npp|nvml|nvrtc)[A-Zis]*"}};

std::string feature_of(const std::string& name, std::span<const Feature> features) {
  for (const Feature& feature : features) {
    if (fnmatch(feature.pattern, name.c_str(), FNM_EXTMATCH) == 0)
      return feature.name + (" (" + name + ")");
  }
  return "";
}

/// Empty unless the text has both.
std::string between(const std::string& text, const std::string& before, const std::string& after) {
  const size_t start = text.rfind(before);
  const size_t end = start == std::string::npos ? start : text.find(after, start + before.size());
  return end == std::string::npos ? ""
                                  : text.substr(start + before.size(), end - start - before.size());
}

}  // namespace

std::string feature_behind(const Finding& error) {
  const std::string& message = error.message;
  if (message.find("requires separate compilation mode") != std::string::npos)
    return "dynamic parallelism (a launch inside a kernel)";
  for (const std::string& header :
       {between('\n' + message, "\n", ": No such file"), between(message, " (in ", ":"),
        std::filesystem::path(error.file).filename().string()}) {
    if (std::string feature = feature_of(header, headers); !feature.empty()) return feature;
  }
  return feature_of(between(message, "identifier \"", "\" is undefined"), undeclared_names);
}

std::string feature_of_symbol(const std::string& symbol) { return feature_of(symbol, symbols); }

}  // namespace ladder::toolchain
