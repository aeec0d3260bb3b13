// The CUDA that the CPU device lacks. The compiler, not the rewriter, has the last word on it,
// because only the compiler knows which branches of an #if count.
#include <fnmatch.h>

#include <span>

#include "common/report/text.hpp"
#include "cpu_device/rewriter/diagnostics.hpp"
#include "cpu_device/rewriter/passes.hpp"

namespace ladder::cpu_device {
namespace {

constexpr std::string_view refusal_marker = "not supported on the CPU device: ";

struct Feature {
  const char* name;
  const char* pattern;  ///< For the shell, with its extension `@(this|that)`.
};

constexpr Feature headers[] = {
    {"Thrust", "thrust/*"},
    {"CUB", "cub/*"},
    {"libcu++", "cuda/*"},
    {"CUTLASS", "@(cutlass|cute)/*"},
    {"warp matrix functions", "mma.h"},
    {"reduced-precision types", "cuda_@(fp16|bf16|fp8|fp6|fp4).h"},
    {"complex numbers", "cuComplex.h"},
    {"this interface to cuBLAS", "cublas?(Xt|Lt|_api).h"},
    {"this part of cooperative groups", "cooperative_groups/!(reduce.h|memcpy_async.h)"},
    {"this cuRAND generator", "curand_@(mtgp32|mrg32k3a)*.h"},
    {"textures", "@(texture|surface|cuda_texture|cuda_surface)_*.h"},
    {"graphics interoperability", "cuda_*_interop.h"},
    {"asynchronous barriers", "cuda_awbarrier*.h"},
    {"NVTX", "@(nvtx3/*|nvToolsExt*.h)"},
    {"this NVIDIA library", "@(cufft|cusparse|cusolver|cudnn|cutensor|nccl|npp|nvml|nvrtc)*.h"},
};

/// Names that the compiler will report as undeclared. A name that is not here may be a typing slip.
constexpr Feature names[] = {
    {"textures and surfaces",
     "@(tex[123]D*|texture|surf[123]D*|cuda*@(Texture|Surface|ChannelDesc|ChannelFormat)*|"
     "cudaResourceDesc|cudaArray*|cuda*Array)"},
    {"CUDA graphs", "cuda@(Graph*|Stream*Capture*)"},
    {"warp matrix functions", "@(nvcuda|wmma)"},
    {"reduced-precision types", "@(__half*|half2|__nv_*|__float2half*)"},
    {"groups larger than a block", "@(cudaLaunchCooperativeKernel|this_cluster|__cluster_dims__)"},
    {"this part of cooperative groups",
     "@(coalesced_threads|coalesced_group|@(labeled|binary)_partition|@(in|ex)clusive_scan)"},
    {"several devices", "cuda@(*Peer*|Ipc*)"},
    {"3D memory", "@(cuda@(Malloc|Memcpy|Memset)3D*|?(make_)cuda@(Extent|PitchedPtr|Pos))"},
    {"memory pools", "cuda@(*MemPool*|MallocFromPoolAsync)"},
    {"this runtime call",
     "cuda@(DeviceGetLimit|DeviceGetSharedMemConfig|FuncSetSharedMemConfig|"
     "Stream@(AttachMemAsync|Get*|SetAttribute)|Launch@(KernelEx*|Config*|"
     "Attribute*)|"
     "EventRecordWithFlags|Occupancy@(*WithFlags|*VariableSMem|Available*)|HostGetFlags|"
     "GetDeviceFlags|Limit*)"},
    {"the driver API", "@(cu@(Init|Ctx*|Device*|Module*|MemAlloc|LaunchKernel)|CU[a-z]*)"},
    {"this cuBLAS routine",
     "cublas@([CZH]@(gemm|gemv|axpy|dot|scal)*|?gemm*Batched|*Ex|I[sd]amin|I[cz]am??|Xt*|Lt*|"
     "GetVersion|"
     "[GS]etVectorAsync|SetWorkspace|FillMode_t|SideMode_t|"
     "[CZ]@(copy|geam)|[SDCZ]@(swap|rot*|ger*|dgmm|sy*|tr*|getr*|gbmv))"},
    {"this part of cuRAND",
     "@(curandState@(Mtgp|Sobol|Scrambled)*|curand_@(log_normal[24]|poisson|discrete|*4_double)*|"
     "curandGenerate@(LogNormal*|Poisson|LongLong|Seeds)|curandSetGeneratorOrdering|"
     "CURAND_RNG_QUASI*)"},
    {"this device function",
     "@(__match_all_sync|__funnelshift_[lr]c|__dp[24]a*|__v[a-z]*[24]|"
     "__cvta_*|__is@(Global|Shared)|__brevll|__mul64hi|__fns|"
     "__*_r[nzud]|normcdfinv?(f)|erf?(c)inv?(f)|rcbrt?(f)|rhypot?(f)|?(r)norm[34]d?(f))"},
    {"this vector type", "?(make_)*4_@(16|32)a"},
};

std::optional<std::string> feature_of(const std::string& name, std::span<const Feature> features) {
  for (const Feature& feature : features) {
    if (fnmatch(feature.pattern, name.c_str(), FNM_EXTMATCH) == 0) {
      return feature.name + (" (" + name + ")");
    }
  }
  return std::nullopt;
}

void refuse_header(Tokens& tokens, int include) {
  const int end = tokens.end_of_directive(include);
  const std::string bracketed = tokens.spelling({include + 1, end});
  if (bracketed.size() < 2) return;
  const auto feature = feature_of(bracketed.substr(1, bracketed.size() - 2), headers);
  if (!feature) return;
  for (int i = include + 1; i < end; ++i) tokens.replace(i, "");
  tokens.replace(include, "error " + std::string(refusal_marker) + *feature);
}

/// An empty `asm("")` only restrains the optimiser, and works anywhere.
bool is_inline_assembly(const Tokens& tokens, int index) {
  if (!tokens[index].is_one_of({"asm", "__asm", "__asm__"})) return false;
  const int open = tokens[index + 1].is_word() ? index + 2 : index + 1;
  return tokens[open].is("(") && !tokens[open + 1].is("\"\"");
}

/// The name in "error: 'name' was not declared in this scope" and the like, or nothing.
std::string undeclared_name(const std::string& line) {
  for (const char* phrase :
       {"' was not declared", "' has not been declared", "' in namespace '",
        "' does not name a type", "' is not a member of", "' that depend on a template parameter",
        "' is not a namespace-name"}) {
    const size_t end = line.find(phrase);
    if (end == std::string::npos || end == 0) continue;
    const size_t start = line.find_last_of("':", end - 1) + 1;
    return line.substr(start, end - start);
  }
  return "";
}

}  // namespace

std::string compile_error(std::string_view message) {
  return "_Pragma(" + string_literal("GCC error " + string_literal(message)) + ") ";
}

std::string refusal(std::string_view feature) {
  return compile_error(std::string(refusal_marker).append(feature));
}

void refuse_unsupported(Tokens& tokens) {
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens.directive_at(i - 1) == "include") refuse_header(tokens, i);
    if (is_inline_assembly(tokens, i)) tokens.insert_before(i, refusal("inline PTX (asm)"));
  }
}

std::optional<std::string> unsupported_feature(std::string_view compiler_output) {
  for (const std::string& line : split_lines(std::string(compiler_output))) {
    if (line.find(" error: ") == std::string::npos) continue;
    const size_t marker = line.find(refusal_marker);
    if (marker != std::string::npos) return line.substr(marker + refusal_marker.size());
    if (auto feature = feature_of(undeclared_name(line), names)) return feature;
  }
  return std::nullopt;
}

}  // namespace ladder::cpu_device
