#include <algorithm>
#include <future>
#include <iterator>
#include <map>
#include <optional>

#include "common/report/text.hpp"
#include "cpu_device/rewriter/diagnostics.hpp"
#include "cpu_device/rewriter/rewrite.hpp"
#include "tools/toolchain/compile.hpp"
#include "tools/toolchain/cpu_flags.hpp"
#include "tools/toolchain/job.hpp"
#include "tools/toolchain/settings.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;

fs::path cpu_device_folder() { return course_folder() / "cpu_device"; }

/// For a job that does not depend on the checked code being right.
fs::path product_of(const Job& job) {
  const JobResult result = run_job(job);
  if (!result.product.empty()) return result.product;
  throw SetupError("Cannot make " + job.product +
                   " for the CPU device: " + errors_in(result.log, "").front().finding.message);
}

/// g++ with `flags`, and with what nvcc includes unasked, precompiled to match them.
Arguments compiler_with_prelude(const Arguments& flags) {
  const Arguments compiler = Arguments{setting("cxx"),
                                       "-std=c++17",
                                       "-pipe",
                                       "-fopenmp",
                                       "-fdiagnostics-plain-output",
                                       "-ftrack-macro-expansion=0",
                                       "-I",
                                       cpu_device_folder() / "include"} +
                             flags + list_inputs();
  const fs::path prelude = product_of(
      {.product = "prelude.h",
       .texts = {{"prelude.h", "#include <ladder_prelude.h>\n"}},
       .commands = {compiler + Arguments{"-x", "c++-header", "prelude.h", "-o", "prelude.h.gch"}}});
  return compiler + Arguments{"-include", prelude};
}

/// A job that compiles the rewritten source into `product`.
Job compiler_job(const Source& source, const cpu_device::RewrittenSource& rewritten,
                 const Arguments& flags, const std::string& product) {
  Arguments command =
      compiler_with_prelude(flags) + Arguments{"-iquote", source.path.parent_path()};
  for (const fs::path& folder : source.include_folders)
    command.insert(command.end(), {"-I", folder});
  return {.product = product,
          .texts = {{"source.cpp", rewritten.text}},
          .commands = {command + Arguments{"-c", "source.cpp", "-o", product}},
          .headers = rewritten.files};
}

/// Sends `memcpy` and its like to the CPU device's hooks, and makes templates and inline functions
/// private. Otherwise the linker could pick the harness's copy of one, which has no hooks.
fs::path isolate(const fs::path& object) {
  std::string weak_functions = "# objcopy refuses an empty list.\n";
  for (const std::string& line : split_lines(output_of({setting("nm"), "--portability", object}))) {
    const std::size_t type = line.find(" W ");
    if (type != std::string::npos) weak_functions += line.substr(0, type + 1) + '\n';
  }
  return product_of(
      {.product = "isolated.o",
       .texts = {{"weak.txt", weak_functions}},
       .commands = {
           {setting("ld"), "-r", "--force-group-allocation", object, "-o", "merged.o"},
           {setting("objcopy"), "--redefine-syms", cpu_device_folder() / "hooked_symbols.txt",
            "--localize-symbols", "weak.txt", "merged.o", "isolated.o"}}});
}

/// Nothing if there is no working nvcc, which the CPU device does not need.
std::optional<Compiled> opinion_of_nvcc(const Source& source, Scrutiny scrutiny) {
  try {
    return check_with_nvcc(source, scrutiny);
  } catch (const SetupError&) {
    return std::nullopt;
  }
}

/// Whether nvcc's error is about something that CUDA 12 had and CUDA 13 removed.
bool is_about_removed_feature(const Diagnostic& error) {
  for (const char* words :
       {"\"cudaThreadSynchronize\" is undefined", "\"cudaThreadExit\" is undefined",
        "\"cudaDeviceProp\" has no member", "from \"int\" to \"cudaMemLocation\""}) {
    if (error.finding.message.find(words) != std::string::npos) return true;
  }
  return false;
}

/// For a file that g++ accepted. Books and older courses are full of what CUDA 13 removed, and the
/// verdict on it must not depend on which nvcc is installed.
bool excuse_removed_features(std::vector<Diagnostic>& errors) {
  std::vector<Diagnostic> removed;
  std::copy_if(errors.begin(), errors.end(), std::back_inserter(removed), is_about_removed_feature);
  // A call in its old form gets an error for each argument that has moved.
  const auto is_excused = [&](const Diagnostic& error) {
    return std::any_of(removed.begin(), removed.end(), [&](const Diagnostic& one) {
      return one.finding.file == error.finding.file && one.finding.line == error.finding.line;
    });
  };
  if (!std::all_of(errors.begin(), errors.end(), is_excused)) return false;
  errors = {removed.front()};
  errors.front().finding.severity = Severity::advice;
  errors.front().finding.message +=
      "\nCUDA 13 removed this. It runs on the CPU device, but this nvcc will not build it for a "
      "GPU.";
  return true;
}

/// Tells mistakes from valid CUDA that the CPU device lacks. nvcc knows best, and its messages are
/// about the file as it was written. Without it, a list of names decides.
Compiled explain_failure(const Source& source, const std::string& log,
                         std::optional<Compiled> opinion) {
  if (!opinion || !opinion->object.empty())
    opinion = opinion_of_nvcc(source, Scrutiny::whole_compiler);
  if (opinion && opinion->object.empty()) return *opinion;

  std::vector<Diagnostic> errors =
      errors_in(cpu_device::with_plain_launch_errors(log), source.path);
  // A type that is missing from a parameter list gives several errors, and only one names it.
  std::map<int, std::string> features_by_line;
  for (const Diagnostic& error : errors) {
    const auto feature = cpu_device::unsupported_feature(": error: " + error.finding.message);
    if (feature) features_by_line.emplace(error.finding.line, *feature);
  }
  for (Diagnostic& error : errors) {
    error.unsupported = features_by_line[error.finding.line];
    if (error.unsupported.empty() && opinion) error.unsupported = error.finding.message;
  }
  return {{}, errors};
}

}  // namespace

Compiled compile_for_cpu(const Source& source, bool consult_nvcc) {
  auto nvcc = std::async(std::launch::async, [&] {
    return consult_nvcc ? opinion_of_nvcc(source, Scrutiny::front_end) : std::nullopt;
  });
  const cpu_device::RewrittenSource rewritten =
      cpu_device::rewrite_source(source.text, source.path, source.include_folders);
  auto optimised = std::async(std::launch::async, [&] {
    return run_job(compiler_job(source, rewritten, uninitialized_local_flags(), "unused.o"));
  });

  const JobResult instrumented =
      run_job(compiler_job(source, rewritten, instrumenting_flags(), "object.o"));
  if (instrumented.product.empty()) return explain_failure(source, instrumented.log, nvcc.get());
  Compiled compiled{isolate(instrumented.product), {}};

  if (std::optional<Compiled> opinion = nvcc.get()) {
    if (opinion->object.empty() && !excuse_removed_features(opinion->diagnostics)) return *opinion;
    compiled.diagnostics = opinion->diagnostics;
  }
  for (const Finding& finding : cpu_device::uninitialized_locals(optimised.get().log)) {
    compiled.diagnostics.push_back({.finding = finding});
  }
  return compiled;
}

}  // namespace ladder::toolchain
