#include <map>
#include "common/report/text.hpp"
#include "tools/toolchain/files.hpp"
#include "tools/toolchain/nvcc.hpp"
#include "tools/toolchain/settings.hpp"
#include "tools/toolchain/unset_locals.hpp"
#include "tools/toolchain/unsupported.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;

fs::path cpu_device_folder() { return course_folder() / "cpu_device"; }

/// Kernels become PTX for an H100, which the runtime can find in the program. The optimiser would
/// delete the very reads that are faults, so -G switches it off. The engine finds what warnings 549
/// and 20091 guess at: unset locals, and the host's use of a device variable.
Arguments device_options() {
  return {"-gencode=arch=compute_90,code=compute_90", "-G", "-Xfatbin=-compress=false",
          "-diag-suppress=549,20091,20092,20093,20094"};
}

/// Makes every memory access and basic block of host code call a hook. The hooks are the CPU
/// device's own; no sanitizer's library is linked. -Og keeps the accesses, and lets g++ see the
/// sizes of objects and the locals that are read unset.
Arguments host_options() {
  const fs::path include = cpu_device_folder() / "include";
  return {
    "-I" + include.string(), "-include", include / "ladder_calls.h", "-Og", "-g", "-fno-inline",
        "-fno-builtin", "-fno-plt", "-U_FORTIFY_SOURCE", "-fstack-clash-protection",
        "-Wuninitialized", "-Wmaybe-uninitialized",
#if __GNUC__ >= 12
        // A local array that is read unset then holds huge numbers, and never zeros by luck.
        "-ftrivial-auto-var-init=pattern",
#endif
        "-fsanitize=thread,bounds,signed-integer-overflow,integer-divide-by-zero,shift-exponent",
        "-fsanitize-coverage=trace-pc", "--param=tsan-instrument-func-entry-exit=0"
  };
}

/// Sends `memcpy` and its like to the CPU device's hooks. Beside a check, it also makes templates
/// and inline functions private, or the linker could pick the check's copy of one, which has no
/// hooks.
fs::path isolate(const fs::path& object, bool joins_check) {
  const Arguments redirect = {setting("objcopy"), "--redefine-syms",
                              cpu_device_folder() / "hooked_symbols.txt"};
  Job job{.product = "isolated.o", .commands = {redirect + Arguments{object, "isolated.o"}}};
  if (joins_check) {
    std::string& weak_functions = job.texts["weak.txt"] = "# objcopy refuses an empty list.\n";
    for (const std::string& line :
         split_lines(output_of({setting("nm"), "--portability", object}))) {
      const std::size_t type = line.find(" W ");
      if (type != std::string::npos) weak_functions += line.substr(0, type + 1) + '\n';
    }
    job.commands = {
        {setting("ld"), "-r", "--force-group-allocation", object, "-o", "merged.o"},
        redirect + Arguments{"--localize-symbols", "weak.txt", "merged.o", "isolated.o"}};
  }
  const JobResult result = run_job(job);
  if (result.product.empty())
    throw SetupError("Cannot prepare an object for the CPU device: " + one_line(result.log));
  return result.product;
}

/// A type that is missing gives several errors on a line, and only one names it.
void mark_unsupported(std::vector<Diagnostic>& errors) {
  std::map<int, std::string> features_by_line;
  for (const Diagnostic& error : errors) {
    std::string& feature = features_by_line[error.finding.line];
    if (feature.empty()) feature = feature_behind(error.finding);
  }
  for (Diagnostic& error : errors) error.unsupported = features_by_line[error.finding.line];
}

}  // namespace

fs::path compile_optimized(const Source& source, int architecture) {
  const std::string target = "-arch=sm_" + std::to_string(architecture);
  const fs::path include = cpu_device_folder() / "include";
  const fs::path ptx = ptx_from_nvcc(
      source, {target, "-O3", "-lineinfo", "-w", "-DLADDER_OPTIMIZED"}, {"-I" + include.string()});
  std::string text;
  if (!ptx.empty()) {
    const JobResult assembled = run_job(
        {.product = "kernels.cubin",
         .texts = {{"kernels.ptx", read_file(ptx)}},
         .commands = {setting_list("nvcc") + Arguments{target, "-cubin", "-Xptxas=-v",
                                                       "kernels.ptx", "-o", "kernels.cubin"}}});
    text = read_file(ptx);
    for (const std::string& line : split_lines(assembled.product.empty() ? "" : assembled.log))
      text += "// " + line + '\n';
  }
  return run_job({.product = "optimized.ptx", .texts = {{"optimized.ptx", text}}}).product;
}

Compiled compile_for_cpu(const Source& source, bool joins_check) {
  Compiled compiled = compile_with_nvcc(source, device_options(), host_options());
  if (compiled.object.empty()) {
    mark_unsupported(compiled.diagnostics);
    return compiled;
  }

  // With the hooks in place, g++'s other warnings are often about them.
  std::vector<Diagnostic> remarks;
  for (const Diagnostic& remark : compiled.diagnostics) {
    if (remark.finding.message.find(" [-W") == std::string::npos) remarks.push_back(remark);
    if (const std::optional<Finding> unset = unset_local_behind(remark.finding))
      remarks.push_back({.finding = *unset});
  }
  return {isolate(compiled.object, joins_check), remarks};
}

}  // namespace ladder::toolchain
